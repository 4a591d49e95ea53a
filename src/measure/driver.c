#include "driver.h"

#include "../../common/base/stats.h"
#include "../../common/ceilings_file.h"

#include <math.h>
#include <time.h>

enum { MOST_REPEATS = 1 << 28, SCALING_ATTEMPTS = 9, STEADY_ATTEMPTS = 3 };
#define LEAST_DOUBLING 1.5 // twice the work must take at least this many times as long
#define MOST_GROWTH 16.0   // between two calibration runs
#define MOST_WAITING 0.1   // of a sample's time, before it counts as disturbed
#define LEAST_SHARE_OF_EARLIER 0.7

measure_plan plan_for(measure_pace pace, bool cpu) {
    // A CPU's samples are longer, to even out interrupts and other processes.
    static const measure_plan plans[2][3] = {{{2, 1, 7, 21, 2, 0, 0, NULL, NULL},
                                              {3, 2, 17, 91, 6, 0, 0, NULL, NULL},
                                              {20, 1, 25, 25, 0, 2000, 0, NULL, NULL}},
                                             {{10, 1, 5, 5, 0, 0, 0, NULL, NULL},
                                              {15, 2, 15, 11, 0, 0, 0, NULL, NULL},
                                              {50, 2, 11, 11, 0, 2000, 0, NULL, NULL}}};
    return plans[cpu][pace];
}

// What is known of a probe once it has been tried.
typedef struct {
    const probe *tried;
    int repeats;
    double rate;
} trial;

static roof_outcome reject(const probe *tried, const char *reason, rl_error *error) {
    rl_set_error(error, "'%s' %s", tried->method, reason);
    return ROOF_REJECTED;
}

static roof_outcome time_run(const probe *tried, int repeats, double *ms, rl_error *error) {
    if (!tried->steps->run(tried, repeats, ms, error)) return ROOF_BROKEN;
    return *ms >= 0 && isfinite(*ms) ? ROOF_MEASURED : reject(tried, "gave no valid time", error);
}

static roof_outcome sample_rate(const trial *known, const measure_plan *plan, double *rate,
                                rl_error *error) {
    double ms = 0;
    struct timespec rest = {0, (long)(plan->rest_ms * 1e6)};
    rl_roof roof = known->tried->roof;
    if (roof >= RL_FP64_MATRIX && roof <= RL_FP8_MATRIX && rest.tv_nsec > 0) nanosleep(&rest, NULL);
    roof_outcome outcome = time_run(known->tried, known->repeats, &ms, error);
    if (outcome != ROOF_MEASURED) return outcome;
    *rate = rl_giga_rate(known->tried->work * known->repeats, ms);
    return isnan(*rate) ? reject(known->tried, "took no measurable time", error) : ROOF_MEASURED;
}

static bool prepare(const probe *tried, rl_error *error) {
    return !tried->steps->prepare || tried->steps->prepare(tried, error);
}

// Raises the repeats until a run lasts about `sample_ms`. These runs are also the warm-up.
static roof_outcome calibrate(trial *known, const measure_plan *plan, rl_error *error) {
    const double sample_ms = plan->sample_ms;
    for (;;) {
        double ms = 0;
        roof_outcome outcome = time_run(known->tried, known->repeats, &ms, error);
        // One interruption can make a short run look long, so a long one is confirmed.
        if (outcome == ROOF_MEASURED && ms >= 0.75 * sample_ms && plan->waited_ms) {
            double again_ms = 0;
            outcome = time_run(known->tried, known->repeats, &again_ms, error);
            ms = fmin(ms, again_ms);
        }
        if (outcome != ROOF_MEASURED || ms >= 0.75 * sample_ms) return outcome;
        if (known->repeats == MOST_REPEATS)
            return reject(known->tried, "takes no measurable time, however long its loop", error);
        double growth = ms > 0 ? fmin(sample_ms / ms, MOST_GROWTH) : MOST_GROWTH;
        known->repeats = (int)fmin(ceil(known->repeats * growth), MOST_REPEATS);
    }
}

static roof_outcome try_probe(trial *known, const measure_plan *plan, rl_error *error) {
    if (!prepare(known->tried, error)) return ROOF_BROKEN;
    roof_outcome outcome = calibrate(known, plan, error);
    for (int i = 0; i < plan->trials && outcome == ROOF_MEASURED; i++) {
        double rate = 0;
        outcome = sample_rate(known, plan, &rate, error);
        known->rate = fmax(known->rate, rate);
    }
    return outcome;
}

static roof_outcome choose_probe(const probe_list *list, rl_roof roof, const measure_plan *plan,
                                 trial *best, rl_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->probes[i].roof != roof) continue;
        trial known = {&list->probes[i], 1, 0};
        roof_outcome outcome = try_probe(&known, plan, error);
        if (outcome != ROOF_MEASURED) return outcome;
        if (plan->on_trial) plan->on_trial(known.tried, known.rate);
        if (known.rate > best->rate) *best = known;
    }
    return best->tried ? ROOF_MEASURED : ROOF_ABSENT;
}

// Catches a loop that the compiler removed or folded. Noise only ever adds time, so the fastest
// runs are compared. A doubt gets more attempts, and then longer runs, which drown a busy machine's
// delays.
static roof_outcome check_scaling(trial *best, rl_error *error) {
    double once_ms = INFINITY, twice_ms = INFINITY;
    for (int attempt = 1; attempt <= SCALING_ATTEMPTS; attempt++) {
        double once = 0, twice = 0;
        roof_outcome outcome = time_run(best->tried, best->repeats, &once, error);
        if (outcome == ROOF_MEASURED)
            outcome = time_run(best->tried, 2 * best->repeats, &twice, error);
        if (outcome != ROOF_MEASURED) return outcome;
        once_ms = fmin(once_ms, once);
        twice_ms = fmin(twice_ms, twice);
        if (twice_ms >= LEAST_DOUBLING * once_ms) return ROOF_MEASURED;
        if (attempt % 3 || best->repeats > MOST_REPEATS / 8) continue;
        best->repeats *= 8;
        once_ms = twice_ms = INFINITY;
    }
    return reject(
        best->tried,
        "does not take twice as long for twice the work: the machine is too busy, or the compiler removed its loop",
        error);
}

static roof_outcome check_result(const probe *chosen, rl_error *error) {
    bool right = true;
    if (chosen->steps->verify && !chosen->steps->verify(chosen, &right, error)) return ROOF_BROKEN;
    return right ? ROOF_MEASURED
                 : reject(chosen, "computed a wrong result: please report it as a bug", error);
}

typedef struct {
    double all[MOST_SAMPLES], undisturbed[MOST_SAMPLES];
    int count, undisturbed_count;
} sampled_rates;

static double sample_length_ms(const trial *best, double rate) {
    return best->tried->work * best->repeats / (rate * 1e6);
}

static roof_outcome take_samples(const trial *best, const measure_plan *plan, sampled_rates *rates,
                                 rl_error *error) {
    roof_outcome outcome = ROOF_MEASURED;
    double held_ms = 0;
    while (held_ms < plan->hold_ms && outcome == ROOF_MEASURED) {
        double rate = NAN;
        outcome = sample_rate(best, plan, &rate, error);
        held_ms += sample_length_ms(best, rate);
    }
    rates->undisturbed_count = 0;
    for (int i = 0; i < rates->count && outcome == ROOF_MEASURED; i++) {
        double rate = NAN, waited_ms = plan->waited_ms ? -plan->waited_ms() : 0;
        outcome = sample_rate(best, plan, &rate, error);
        if (plan->waited_ms) waited_ms += plan->waited_ms();
        rates->all[i] = rate;
        if (!(waited_ms > MOST_WAITING * sample_length_ms(best, rate)))
            rates->undisturbed[rates->undisturbed_count++] = rate;
    }
    return outcome;
}

// Marks the roof if it is unsteady, with the reason in `why`.
static void settle_ceiling(const probe *sampled, sampled_rates *rates, const measure_plan *plan,
                           rl_ceiling *ceiling, rl_error *why) {
    *ceiling = rl_unknown_ceiling();
    ceiling->lower_bound = sampled->lower_bound;
    rl_format(ceiling->method, sizeof ceiling->method, "%s", sampled->method);
    const bool disturbed = 2 * rates->undisturbed_count < rates->count;
    const rl_summary summary =
        disturbed ? rl_summarize(rates->all, (size_t)rates->count)
                  : rl_summarize(rates->undisturbed, (size_t)rates->undisturbed_count);
    // Interference only ever slows a burst, so its ceiling is near the top of the samples. Under
    // load the slowing is what is being measured.
    ceiling->rate = plan->hold_ms > 0 ? summary.median : summary.high;
    ceiling->spread_percent = summary.spread_percent;
    ceiling->unsteady = true;
    if (disturbed)
        rl_set_error(why, "other programs took the processors during %d of %d samples",
                     rates->count - rates->undisturbed_count, rates->count);
    else if (summary.spread_percent > RL_STEADY_SPREAD_PERCENT)
        rl_set_error(why, "its samples spread by %.0f%%, as they do when the device is shared",
                     summary.spread_percent);
    else if (ceiling->rate < LEAST_SHARE_OF_EARLIER * plan->earlier_rate)
        rl_set_error(
            why,
            "it reached only %.0f%% of its saved figure, as when the device is shared or saves power",
            100 * ceiling->rate / plan->earlier_rate);
    else
        ceiling->unsteady = false;
}

static roof_outcome attempt_roof(const probe_list *list, rl_roof roof, const measure_plan *plan,
                                 rl_ceiling *ceiling, rl_error *error) {
    trial best = {NULL, 0, 0};
    sampled_rates rates;
    rates.count = roof >= RL_SHARED && roof <= RL_FP16 ? plan->core_samples : plan->samples;
    roof_outcome outcome = choose_probe(list, roof, plan, &best, error);
    if (outcome != ROOF_MEASURED) return outcome;
    if (!prepare(best.tried, error)) return ROOF_BROKEN;
    outcome = check_result(best.tried, error);
    if (outcome == ROOF_MEASURED) outcome = check_scaling(&best, error);
    if (outcome == ROOF_MEASURED) outcome = take_samples(&best, plan, &rates, error);
    if (outcome == ROOF_MEASURED) settle_ceiling(best.tried, &rates, plan, ceiling, error);
    return outcome;
}

roof_outcome measure_roof(const probe_list *list, rl_roof roof, const measure_plan *plan,
                          rl_ceiling *ceiling, rl_error *error) {
    roof_outcome outcome = attempt_roof(list, roof, plan, ceiling, error);
    // A probe that is at fault is rejected each time, and a busy moment passes.
    for (int i = 1; i < STEADY_ATTEMPTS && outcome == ROOF_REJECTED && plan->waited_ms; i++)
        outcome = attempt_roof(list, roof, plan, ceiling, error);
    for (int i = 1; i < STEADY_ATTEMPTS && outcome == ROOF_MEASURED && ceiling->unsteady; i++) {
        rl_ceiling again;
        rl_error why;
        const roof_outcome retried = attempt_roof(list, roof, plan, &again, &why);
        if (retried == ROOF_BROKEN) outcome = retried;
        const bool better =
            retried == ROOF_MEASURED && (!again.unsteady || again.rate > ceiling->rate);
        if (better) *ceiling = again;
        if (retried == ROOF_BROKEN || (better && again.unsteady)) *error = why;
    }
    return outcome;
}

// A copy may take tens of milliseconds. There is only one way to make it, and no loop to lose.
roof_outcome measure_transfer(const probe *copies, rl_ceiling *ceiling, rl_error *error) {
    static const measure_plan plan = {1, 0, 5, 5, 0, 0, 0, NULL, NULL};
    trial only = {copies, 1, 0};
    sampled_rates rates;
    rates.count = plan.samples;
    roof_outcome outcome = try_probe(&only, &plan, error);
    if (outcome == ROOF_MEASURED) outcome = check_result(copies, error);
    for (int i = 0; i < STEADY_ATTEMPTS && outcome == ROOF_MEASURED; i++) {
        outcome = take_samples(&only, &plan, &rates, error);
        if (outcome != ROOF_MEASURED) break;
        settle_ceiling(copies, &rates, &plan, ceiling, error);
        if (!ceiling->unsteady) break;
    }
    return outcome;
}
