#include "full_mock.h"

#include "../../common/base/clock.h"
#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../drills/concept_practice.h"
#include "../drills/concept_view.h"
#include "../drills/mock.h"
#include "../drills/question_view.h"
#include "coding_questions.h"
#include "full_mock_state.h"

#include <math.h>

// The places of the marks.
enum {
    FIRST_CONCEPT = FULL_MOCK_ESTIMATES,
    SLOW_KERNEL = FIRST_CONCEPT + MOCK_CONCEPTS,
    KERNEL_WORKS = SLOW_KERNEL + 2,
    KERNEL_PASSES,
    OWN_FLOOR,
    OWN_SHARE,
    OWN_LIMIT,
    MARKS
};

static const struct {
    const char *name;
    int first, end; // of its marks
    double minutes; // of FULL_MOCK_MINUTES
} rounds[] = {{"estimates", 0, FIRST_CONCEPT, 9},
              {"concepts", FIRST_CONCEPT, SLOW_KERNEL, 7},
              {"a kernel to read", SLOW_KERNEL, KERNEL_WORKS, 4},
              {"a kernel to write", KERNEL_WORKS, OWN_FLOOR, 20},
              {"your own kernel", OWN_FLOOR, MARKS, 5}};

static void draw_concepts(full_mock *mock) {
    const concept_question *drawn[MOST_CONCEPTS];
    const int count = shuffle_concepts(&mock->bank, NULL, &(dice){mock->held->seed, 0}, drawn);
    int second = 1;
    while (second < count - 1 && drawn[second]->area == drawn[0]->area) second++;
    mock->concepts[0] = drawn[0];
    mock->concepts[1] = drawn[second];
}

static void add_asked(full_mock *mock, competency tests, question *q) {
    rl_format(q->part, sizeof q->part, "%d", mock->card.count + 1);
    add_mark(&mock->card, tests, "drill --topic %s", q->topic)->asked = q;
}

// The judge needs a real GPU to model. For any other device it chooses as `check` does.
static bool can_be_judged_for(const char *device, const char *warp) {
    emulated_target target;
    rl_error cannot;
    return device && choose_target(device, warp, &target, &cannot) &&
           target.device.origin != RL_FICTIONAL;
}

bool draw_full_mock(full_mock *mock, rl_error *error) {
    interview *held = mock->held;
    const char *problem_name = mock->coding.task->name;
    if (!open_concepts(&mock->bank, error)) return false;
    draw_concepts(mock);
    shorten_interview(held);
    if (!mock->on->is_cpu && can_be_judged_for(mock->typed_device, mock->coding.warp))
        mock->coding.device = mock->typed_device;
    mock->own_floor = mock->own_share = (question){.topic = "floor"};

    for (int i = 0; i < held->questions.count; i++) {
        for (int each = 0; i == FIRST_CONCEPT && each < MOCK_CONCEPTS; each++)
            add_mark(&mock->card, EXPLAINING, "drill --concepts --topic %s",
                     mock->concepts[each]->area->name);
        add_asked(mock, held->tests[i], &held->questions.at[i]);
    }
    add_mark(&mock->card, WRITING_KERNELS, "start %s", problem_name);
    add_mark(&mock->card, WRITING_KERNELS, "solution %s", problem_name);
    add_asked(mock, JUDGING_OWN_KERNEL, &mock->own_floor);
    add_asked(mock, JUDGING_OWN_KERNEL, &mock->own_share);
    add_mark(&mock->card, JUDGING_OWN_KERNEL, "solution %s", problem_name);
    return true;
}

static int round_of(int place) {
    int round = 0;
    while (rounds[round].end <= place) round++;
    return round;
}

static double share_s(const full_mock *mock, int round) {
    return 60 * mock->minutes * rounds[round].minutes / FULL_MOCK_MINUTES;
}

// A round has its share, and whatever the one before it left over.
static double seconds_left(const full_mock *mock, int round) {
    double left = 0;
    for (int i = 0; i <= round; i++)
        left = fmax(left, 0) + share_s(mock, i) - seconds_taken(&mock->card, rounds[i].end) +
               seconds_taken(&mock->card, rounds[i].first);
    return left;
}

static void open_interview(sitting *now, const full_mock *mock) {
    rl_text text = RL_EMPTY_TEXT;
    mock_options earlier;
    rl_text_add(&text, "A full mock interview: %s (seed %u), on ", mock->held->scenario,
                mock->held->seed);
    rl_text_add_printable(&text, mock->on->title);
    rl_text_add(&text, ".\n");
    for (int i = 0; i < (int)RL_COUNT(rounds); i++)
        rl_text_add(&text, "  %-18s %6s%s\n", rounds[i].name, as_clock(share_s(mock, i)).text,
                    rounds[i].end <= mock->done ? "  done" : "");
    rl_text_add(
        &text,
        "Time that you save goes to the next round. Use paper, and say your reasoning aloud.\n" CONVENTIONS
        "\n? passes a question. q or Ctrl-C stops the clock, and you can go on later.\n");
    add_where_terms_are(&text);
    if (mock->done == 0 && find_unfinished_mock(&now->progress, &earlier))
        rl_text_add(
            &text,
            "Your first answer drops the mock that you left unfinished. For that one, type q,\nand then `roofline mock --resume`.\n");
    tell(now, &text);
}

static void open_round(sitting *now, const full_mock *mock, int round) {
    rl_text text = RL_EMPTY_TEXT;
    char heading[96];
    rl_format(heading, sizeof heading, "==== Round %d of %zu: %s, in %s", round + 1,
              RL_COUNT(rounds), rounds[round].name, as_clock(seconds_left(mock, round)).text);
    add_question_heading(&text, heading);
    if (rounds[round].first == FIRST_CONCEPT) rl_text_add(&text, HOW_TO_ANSWER_ALOUD "\n");
    tell(now, &text);
}

static reply ask_aloud(sitting *now, const char *heading, full_mock *mock) {
    const int place = mock->done;
    const concept_question *asked =
        place == OWN_LIMIT ? NULL : mock->concepts[place - FIRST_CONCEPT];
    bool strong = false;
    reply replied = asked ? ask_concept(now, heading, &mock->bank, asked, &strong)
                          : ask_own_limit(now, heading, &mock->coding, &strong);
    if (!was_given(replied)) return replied;
    mock->card.marks[place].outcome = strong ? EARNED : MISSED;
    return asked ? ask_follow_up(now, asked) : replied;
}

static reply ask_next(sitting *now, full_mock *mock, double left_s) {
    mark *next = &mock->card.marks[mock->done];
    char roofs[128] = "", heading[192];
    if (next->asked && mock->done < KERNEL_WORKS) describe_roofs(mock->on, roofs, sizeof roofs);
    rl_format(heading, sizeof heading, "%d of %d, with %s left%s%s", mock->done + 1, MARKS,
              as_clock(left_s).text, roofs[0] ? " " : "", roofs);
    const double asked_ms = rl_clock_ms();
    set_time_limit(left_s);
    reply replied = next->asked ? ask_for_mark(now, heading, next) : ask_aloud(now, heading, mock);
    next->seconds += (rl_clock_ms() - asked_ms) / 1000;
    mock->done += next->outcome != NOT_REACHED;
    if (replied != OUT_OF_TIME) return replied;
    rl_text text = RL_EMPTY_TEXT;
    rl_text_add(&text, "\nTime is up for this round.\n");
    tell(now, &text);
    return replied;
}

static bool open_file(sitting *now, full_mock *mock) {
    coding_round opened = mock->coding;
    rl_error error;
    if (open_coding_file(&opened, &error)) {
        mock->coding = opened;
        return true;
    }
    rl_warn(now->program, &error);
    now->failed = true;
    return false;
}

static void pose_follow_ups(full_mock *mock) {
    pose_own_floor(&mock->coding, &mock->own_floor);
    pose_own_share(&mock->coding, &(dice){mock->held->seed, 0}, &mock->own_share);
}

static reply ask_for_kernel(sitting *now, full_mock *mock, double left_s) {
    mark *marks = mock->card.marks;
    const coding_round *coding = &mock->coding;
    double *seconds = &marks[KERNEL_WORKS].seconds;
    if (!open_file(now, mock)) return STOPPED;
    store_mock(now, mock);
    if (hold_coding_round(now, &mock->coding, *seconds + left_s, seconds) == STOPPED)
        return STOPPED;
    marks[KERNEL_WORKS].outcome = coding->result.works && !coding->saved_late ? EARNED : MISSED;
    marks[KERNEL_PASSES].outcome = coding->result.passed && !coding->saved_late ? EARNED : MISSED;
    mock->done = OWN_FLOOR;
    pose_follow_ups(mock);
    return ANSWERED;
}

// The judge's result is not stored, so the follow-ups need it again.
static reply recall_kernel(sitting *now, full_mock *mock) {
    if (!open_file(now, mock) || !judge_coding_file(now, &mock->coding)) return STOPPED;
    pose_follow_ups(mock);
    return ANSWERED;
}

static void close_interview(sitting *now, const full_mock *mock) {
    rl_text text = RL_EMPTY_TEXT;
    if (mock->done == MARKS) {
        store_score(now, "mock-full", &mock->card);
        scorecard_to_text(&mock->card, true, &text);
    } else if (mock->done > 0) {
        rl_text_add(&text, "\nStopped after %d of %d. To go on: roofline mock --resume", mock->done,
                    MARKS);
        if (mock->typed_device) rl_text_add(&text, " --device ");
        if (mock->typed_device) rl_text_add_shell_word(&text, mock->typed_device);
        rl_text_add(&text, "\n");
    }
    if (mock->coding.path[0]) {
        rl_text_add(&text,
                    mock->done == MARKS
                        ? "For the judge's whole verdict on your kernel:\n    roofline check "
                        : "Your kernel is kept in ");
        rl_text_add_shell_word(&text, rl_short_path(mock->coding.path));
        rl_text_add(&text, "\n");
    }
    tell(now, &text);
}

int hold_full_mock(const char *program, full_mock *mock) {
    sitting now;
    begin_sitting(&now, program);
    open_interview(&now, mock);
    reply replied = mock->done > KERNEL_PASSES ? recall_kernel(&now, mock) : ANSWERED;
    for (int opened = -1; mock->done < MARKS && replied != STOPPED;) {
        const int round = round_of(mock->done);
        const double left_s = seconds_left(mock, round);
        if (round != opened) open_round(&now, mock, opened = round);
        replied = rounds[round].first == KERNEL_WORKS ? ask_for_kernel(&now, mock, left_s)
                                                      : ask_next(&now, mock, left_s);
        if (replied == OUT_OF_TIME) mock->done = rounds[round].end;
        store_mock(&now, mock);
    }
    close_interview(&now, mock);
    return end_sitting(&now, RL_EXIT_OK);
}

void full_mock_to_json(const full_mock *mock, rl_text *json) {
    concepts_to_json(mock->concepts, MOCK_CONCEPTS, json);
    rl_json_string(json, "problem", mock->coding.task->name);
    rl_json_open(json, "rounds", '[');
    for (int i = 0; i < (int)RL_COUNT(rounds); i++) {
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", rounds[i].name);
        rl_json_number(json, "minutes", share_s(mock, i) / 60);
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
}
