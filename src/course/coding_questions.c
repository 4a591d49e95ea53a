#include "coding_questions.h"

#include "../../common/base/program.h"
#include "../../common/device_view.h"
#include "../../common/devices.h"
#include "../drills/concept_practice.h"
#include "../drills/question_view.h"
#include "../drills/slips.h"
#include "../explain/findings.h"
#include "../explain/time_view.h"
#include "pages.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LEAST_ASKED_PERCENT 5.0
#define AT_THE_ROOF_PERCENT 80.0

typedef struct {
    rl_device device;
    rl_cost cost;
    rl_placement at;
    bool is_own; // the time is that of the learner's kernel, on this device
} placed_problem;

// On the device that it was judged for or, if that one's roofs are not known, on the usual one.
static placed_problem place_problem(const coding_round *round) {
    const problem *task = round->task->kernel;
    const own_result *own = &round->result;
    placed_problem placed = {own->device, task->cost(task->timed.sizes),
                             .is_own = own->works && own->ms > 0};
    rl_kernel kernel = {
        task->name,      placed.cost.flops, rl_cost_bytes(placed.cost), placed.is_own ? own->ms : 0,
        task->precision, task->traffic};
    rl_error no_roofs;
    if (own->judged && rl_place(&placed.device, &kernel, &placed.at, &no_roofs)) return placed;
    placed.is_own = false;
    if (rl_find_device(USUAL_DEVICE, &placed.device, &no_roofs))
        rl_place(&placed.device, &kernel, &placed.at, &no_roofs);
    return placed;
}

void pose_own_floor(const coding_round *round, question *q) {
    const problem *task = round->task->kernel;
    const placed_problem placed = place_problem(round);
    const double bandwidth = 1e9 * placed.at.bandwidth_gbs, peak = 1e9 * placed.at.peak_gflops;
    const double memory_s = rl_cost_bytes(placed.cost) / bandwidth;
    const double compute_s = placed.cost.flops / peak;
    rl_text sizes = RL_EMPTY_TEXT, device = RL_EMPTY_TEXT;
    add_shape_sizes(task, &task->timed, &sizes);
    rl_device_title(&placed.device, &device);
    rl_text_add(&device, " (%s)", rl_figures_label(&placed.device));
    say(q,
        "%s is timed at %s. Take %s, with %s and %s in %s.\nIf each array crosses the bus once, what is the least time that it can take?",
        task->name, rl_text_string(&sizes), rl_text_string(&device), FIG_IN(bandwidth, "B/s"),
        FIG_IN(peak, "FLOP/s"), rl_roof_name(task->precision));
    rl_text_free(&sizes);
    rl_text_free(&device);
    set_time_key(q, placed.at.floor_ms / 1000);
    add_slip(q, &write_forgotten, fmax(placed.cost.bytes_read / bandwidth, compute_s));
    add_slip(q, &wrong_roof, fmin(memory_s, compute_s));
    work(q,
         "Its arrays have %s, which take %s. Its %s FLOPs take %s. The longer one is the floor.\n",
         FIG_IN(rl_cost_bytes(placed.cost), "B"), TIME(memory_s), FIG(placed.cost.flops),
         TIME(compute_s));
}

void pose_own_share(const coding_round *round, dice *with, question *q) {
    const placed_problem placed = place_problem(round);
    const double floor_ms = placed.at.floor_ms;
    const double ms = placed.is_own ? round->result.ms : floor_ms * PICK(with, 1.25, 2, 2.5, 4);
    const double percent = 100 * floor_ms / ms;
    if (placed.is_own)
        say(q, "Your kernel takes %s (%s)", duration(ms).text, round->result.time_label);
    else
        say(q, "There is no time for yours on that device. Suppose that it took %s",
            duration(ms).text);
    say(q, ", against that floor of %s. ", duration(floor_ms).text);
    if (percent >= LEAST_ASKED_PERCENT) {
        say(q, "What share of its roof does it reach?");
        set_key(q, as_percent, percent, CAREFUL);
    } else {
        say(q, "How many times faster could it be, at best?");
        set_key(q, as_factor, ms / floor_ms, WHITEBOARD);
    }
    add_slip(q, &upside_down, percent >= LEAST_ASKED_PERCENT ? 100 * ms / floor_ms : floor_ms / ms);
    work(q, "The floor over the time is %s%%, so it could be up to %s times as fast.\n",
         FIG(percent), FIG(ms / floor_ms));
}

static void add_own_limit(const coding_round *round, rl_text *text) {
    const placed_problem placed = place_problem(round);
    const modelled_run *model = &round->result.model;
    const time_cause *worst = &model->findings[0];
    const bool is_at_roof = placed.is_own && placed.at.percent_of_roof >= AT_THE_ROOF_PERCENT;
    if (placed.is_own)
        rl_text_add_row(text, "roofline", "%s, at %.3g%% of its roof%s",
                        rl_verdict_name(placed.at.verdict), placed.at.percent_of_roof,
                        is_at_roof ? ": tuning has little left to gain" : "");
    if (model->time.ms > 0)
        rl_text_add_row(text, "bound by", "%s, in the model",
                        limit_title(binding_limit(&model->time)));
    if (!is_at_roof && worst->gain_ms >= model->time.ms / 4)
        rl_text_add_row(text, "to try", "Fix %s at %s. %s", finding_name((finding_kind)worst->kind),
                        worst->where, worst->lever);
    else if (!is_at_roof && model->time.ms > 0)
        rl_text_add_row(text, "to try", "%s", limit_advice(binding_limit(&model->time)));
    else if (placed.is_own)
        rl_text_add_row(text, "to try", "%s", placed.at.lever);
}

static void add_our_answer(const sitting *now, const lesson *task, rl_text *text) {
    static const char heading[] = "## In an interview\n";
    rl_text page = RL_EMPTY_TEXT;
    rl_error error;
    if (!read_write_up(task, &page, &error)) rl_warn(now->program, &error);
    const char *section = strstr(rl_text_string(&page), heading);
    if (section) {
        rl_text_add(text, "Of our own solution we would say:\n");
        page_to_text(task, "solutions", section + strlen(heading), text);
    }
    rl_text_free(&page);
}

reply ask_own_limit(sitting *now, const char *heading, const coding_round *round, bool *strong) {
    static const char *const yes[] = {"y", "yes", NULL}, *const no[] = {"n", "no", NULL};
    rl_text text = RL_EMPTY_TEXT;
    char line[256] = "";
    add_question_heading(&text, heading);
    add_lines(
        &text, "",
        round->result.works
            ? "What limits your kernel, and what would you try next?\n" HOW_TO_ANSWER_ALOUD
            : "Talk me through the kernel that you meant to write, and say what would limit it.\n" HOW_TO_ANSWER_ALOUD);
    tell(now, &text);
    reply replied = hear_answer();
    if (!was_given(replied)) return replied;
    if (round->result.works) add_own_limit(round, &text);
    if (text.length == 0) add_our_answer(now, round->task, &text);
    tell(now, &text);
    while (replied == ANSWERED && !is_one_of(line, yes) && !is_one_of(line, no))
        replied = ask_line("Did you say as much? (y, n) > ", line, sizeof line);
    *strong = replied == ANSWERED && is_one_of(line, yes);
    return replied;
}
