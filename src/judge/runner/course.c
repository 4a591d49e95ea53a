#include "course.h"

#include "../../../common/base/stats.h"
#include "../../../common/base/time_limit.h"
#include "verify.h"

#include <unistd.h>

// Cases up to this size are called twice, with new data in the same buffers, so that a remembered
// answer is a wrong one.
#define MOST_REPEATED_FLOPS 1e6
// How much later than the baseline's an entrant's device may fall idle, after its stream has.
#define OFF_STREAM_MS 0.015

typedef struct {
    const platform *on;
    const problem *task;
    entry_point *const *entries;
    judge_job *job;
    arena buffers;
    uint32_t draws;
    block_choice blocks;
} course;

static uint32_t draw(course *run) {
    return rl_random_bits(run->job->seed + run->draws++);
}

static bool enter_shape(course *run, const shape *sized) {
    close_arena(&run->buffers);
    run->job->sized = *sized;
    run->job->call_number = 0;
    return open_arena(run->on, run->task, sized, &run->buffers, &run->job->found);
}

// A GPU's time passes on the wall clock.
static void limit_time(const platform *on, int seconds) {
    if (on->emulator)
        rl_limit_time(seconds);
    else
        alarm((unsigned)seconds);
}

static bool call_entrant(course *run, int entrant, clock_kind clock, double *ms) {
    judge_job *job = run->job;
    const solve_call call = {
        run->task,  run->entries[entrant], run->buffers.buffers, run->buffers.sized.sizes, clock,
        run->blocks};
    if (!refill_arena(&run->buffers, draw(run), &job->found)) return false;
    job->entrant = entrant;
    job->call_number += entrant == job->entrant_count - 1;
    job->in_solve = true;
    limit_time(run->on, job->time_limit_s);
    bool returned = run->on->call(&call, ms, &job->found);
    limit_time(run->on, 0);
    job->in_solve = false;
    job->compared = run->on->emulator ? run->on->emulator->comparable(&call) : COMPARED;
    // Reading all the inputs again would take far longer than a few blocks did.
    return returned && (job->compared != COMPARED || arena_is_intact(&run->buffers, &job->found));
}

static bool verify(course *run, verify_effort effort) {
    const comparison compared = run->job->compared;
    return compared == NOT_COMPARED ||
           outputs_are_right(&run->buffers, compared == COMPARED ? effort : VERIFY_WRITTEN,
                             draw(run), &run->job->found);
}

static bool run_shape(course *run, const shape *sized, bool repeat) {
    const int calls = repeat && run->task->cost(sized->sizes).flops <= MOST_REPEATED_FLOPS ? 2 : 1;
    double unused_ms = 0;
    bool right = enter_shape(run, sized);
    for (int call = 0; right && call < calls; call++)
        right = call_entrant(run, run->job->entrant_count - 1, UNTIMED, &unused_ms) &&
                verify(run, VERIFY_THOROUGHLY);
    return right;
}

// Verifies a sample, and notes what that took.
static bool spot_check(course *run, double *reads_a_check) {
    const instance *call = &run->buffers.call;
    const uint64_t before = call->reads + call->summary_reads;
    bool right = verify(run, VERIFY_SAMPLE);
    *reads_a_check = (double)(call->reads + call->summary_reads - before);
    return right;
}

// Where even one stretch is dear, only every few calls are verified, starting at a random one.
static bool can_afford_a_check(double reads_a_check, double *saved_up) {
    *saved_up += 2 * SAMPLE_READS;
    if (*saved_up < reads_a_check) return false;
    *saved_up -= reads_a_check;
    return true;
}

// The first entrant keeps to the default stream, so its two clocks differ only by the host's delay.
static void summarize_times(double (*samples)[2][TIMED_ROUNDS], judge_job *job) {
    double host_delay_ms = 0;
    for (int entrant = 0; entrant < job->entrant_count; entrant++) {
        rl_summary in_stream = rl_summarize(samples[entrant][0], TIMED_ROUNDS);
        rl_summary to_idle = rl_summarize(samples[entrant][1], TIMED_ROUNDS);
        if (entrant == 0 && to_idle.median > in_stream.median)
            host_delay_ms = to_idle.median - in_stream.median;
        double waited_ms = to_idle.median - host_delay_ms;
        double noise_ms = in_stream.high - in_stream.median;
        job->timings[entrant] = waited_ms > in_stream.median + noise_ms + OFF_STREAM_MS
                                    ? (timing){waited_ms, to_idle.spread_percent, true}
                                    : (timing){in_stream.median, in_stream.spread_percent, false};
    }
}

// Entrants take turns, so that a drifting clock or a neighbour slows them all alike.
static bool run_timed(course *run) {
    const int entrants = run->job->entrant_count;
    double samples[MOST_ENTRANTS][2][TIMED_ROUNDS], reads_a_check = 0, unused_ms = 0;
    if (!enter_shape(run, &run->task->timed)) return false;
    for (int entrant = 0; entrant < entrants; entrant++)
        if (!call_entrant(run, entrant, UNTIMED, &unused_ms) || !spot_check(run, &reads_a_check))
            return false;
    double saved_up = rl_random_unit(draw(run)) * reads_a_check;
    for (int turn = 0; turn < 2 * TIMED_ROUNDS; turn++) {
        for (int entrant = 0; entrant < entrants; entrant++)
            if (!call_entrant(run, entrant, turn % 2 ? TIMED_TO_IDLE : TIMED_IN_STREAM,
                              &samples[entrant][turn % 2][turn / 2]))
                return false;
        bool last = turn == 2 * TIMED_ROUNDS - 1;
        if ((last || can_afford_a_check(reads_a_check, &saved_up)) &&
            !verify(run, last && !run->job->is_known_right ? VERIFY_THOROUGHLY : VERIFY_SAMPLE))
            return false;
    }
    summarize_times(samples, run->job);
    return true;
}

static bool run_counted(course *run) {
    const emulator_queries *emulator = run->on->emulator;
    const double seconds_before = emulator ? emulator->plain_seconds() : 0;
    run->job->launches_before_counted = emulator ? emulator->launches() : 0;
    const bool right = run_shape(run, &run->task->counted, false);
    run->job->counted_seconds = emulator ? emulator->plain_seconds() - seconds_before : 0;
    return right;
}

static bool run_with(course *run, block_choice blocks, shape sized) {
    run->blocks = blocks;
    run->job->is_reordered = blocks == REVERSED_BLOCKS || blocks == BLOCKS_WITH_LATE_FLAGS;
    return run_shape(run, &sized, false);
}

static void run_reordered(course *run) {
    const shape counted = run->task->counted;
    if (!run->on->emulator->has_used_flags() ||
        (run_with(run, BLOCKS_WITH_LATE_FLAGS, counted) && run->job->compared == COMPARED))
        run_with(run, REVERSED_BLOCKS, counted);
}

// As on a GPU, a first call lets it make what it keeps. Neither has results to look at.
static void run_modelled(course *run) {
    double unused_ms = 0;
    bool ran = enter_shape(run, &run->task->timed);
    for (run->blocks = NO_BLOCKS; ran && run->blocks <= MODELLED_BLOCKS; run->blocks++)
        ran = call_entrant(run, 0, UNTIMED, &unused_ms);
}

void run_course(const platform *on, const problem *task, entry_point *const *entries,
                judge_job *job) {
    course run = {.on = on, .task = task, .entries = entries, .job = job};
    bool right = true;
    for (int i = 0; right && job->steps & RUN_CASES && i < case_count(task); i++)
        right = run_shape(&run, &task->cases[i], true);
    if (right && job->steps & RUN_COUNTED) right = run_counted(&run);
    job->is_past_small_shapes = right && !(job->steps & RUN_REORDERED);
    for (int i = 0; right && job->steps & RUN_CORNERS && i < corner_count(task); i++)
        right = run_shape(&run, &task->corners[i], false);
    if (right && job->steps & RUN_TIMED) right = run_timed(&run);
    // Each of these must come last, since it may leave a kernel unfinished.
    if (right && job->steps & RUN_REORDERED) run_reordered(&run);
    if (job->steps & (RUN_CHOSEN | RUN_SAMPLED))
        run_with(&run, job->steps & RUN_SAMPLED ? SAMPLED_BLOCKS : BLOCKS_IN_TIME, job->sized);
    if (job->steps & RUN_MODELLED) run_modelled(&run);
    close_arena(&run.buffers);
    job->finished = true;
}
