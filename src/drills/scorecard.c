#include "scorecard.h"

#include "../../common/base/program.h"
#include "question_view.h"
#include "schedule.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

mark *add_mark(scorecard *card, competency tests, const char *practice, ...) {
    mark *added = &card->marks[card->count++];
    va_list arguments;
    *added = (mark){.tests = tests};
    va_start(arguments, practice);
    vsnprintf(added->practice, sizeof added->practice, practice, arguments);
    va_end(arguments);
    return added;
}

void add_question_marks(scorecard *card, const interview *held) {
    for (int i = 0; i < held->questions.count; i++) {
        const question *q = &held->questions.at[i];
        add_mark(card, held->tests[i], "drill --topic %s", q->topic)->asked = q;
    }
}

static void store_answer(rl_records *progress, const void *what) {
    const mark *earned = what;
    note_answer(progress, earned->asked->topic, earned->outcome == EARNED);
}

reply ask_for_mark(sitting *now, const char *heading, mark *earned) {
    rl_text text = RL_EMPTY_TEXT;
    grade result;
    reply replied = ask_question(now, heading, earned->asked, &result);
    if (!was_given(replied)) return replied;
    earned->outcome = result.right ? EARNED : MISSED;
    change_progress(now, store_answer, earned);
    grade_to_text(earned->asked, replied == ANSWERED ? &result : NULL, &text);
    tell(now, &text);
    return replied;
}

double seconds_taken(const scorecard *card, int end) {
    double seconds = 0;
    for (int i = 0; i < end; i++) seconds += card->marks[i].seconds;
    return seconds;
}

rl_short_text as_clock(double seconds) {
    rl_short_text shown;
    double whole = round(fmax(seconds, 0));
    rl_format(shown.text, sizeof shown.text, "%.0f:%02.0f", floor(whole / 60), fmod(whole, 60));
    return shown;
}

static int count_of(const scorecard *card, mark_outcome outcome) {
    int count = 0;
    for (int i = 0; i < card->count; i++) count += card->marks[i].outcome == outcome;
    return count;
}

typedef struct {
    const char *subject;
    double percent;
} score;

static void keep_score(rl_records *progress, const void *what) {
    const score *made = what;
    rl_set_record_number(progress, made->subject, "taken",
                         fmax(rl_record_number(progress, made->subject, "taken"), 0) + 1);
    rl_set_best(progress, made->subject, "best_percent", made->percent);
}

void store_score(sitting *now, const char *subject, const scorecard *card) {
    change_progress(now, keep_score,
                    &(score){subject, round(100.0 * count_of(card, EARNED) / card->count)});
}

static void add_debrief(const scorecard *card, rl_text *text) {
    char key[128];
    for (const mark *each = card->marks; each < card->marks + card->count; each++) {
        if (each->outcome != MISSED || !each->asked) continue;
        describe_key(each->asked, key, sizeof key);
        rl_text_add(text, "\nThe working for question %s (%s):\n", each->asked->part, key);
        add_lines(text, "  ", each->asked->working);
    }
}

static void add_score_row(const scorecard *card, competency which, rl_text *text) {
    enum { FURTHER_COLUMN = 45 };
    static const char *const further[COMPETENCIES] = {[CLASSIFYING] = "drill 01",
                                                      [PICKING_LEVERS] = "drill 01",
                                                      [READING_KERNELS] = "drill 05",
                                                      [KNOWING_LIMITS] = "drill 02"};
    scorecard row = {.count = 0};
    const char *practice = NULL;
    for (const mark *each = card->marks; each < card->marks + card->count; each++) {
        if (each->tests != which) continue;
        row.marks[row.count++] = *each;
        if (!practice && each->outcome == MISSED) practice = each->practice;
    }
    if (row.count == 0) return;
    rl_text_add(text, "%-24s %d of %d %6s  ", competency_name(which), count_of(&row, EARNED),
                row.count, as_clock(seconds_taken(&row, row.count)).text);
    if (count_of(&row, EARNED) == row.count) {
        rl_text_add_coloured(text, RL_GREEN, "strong");
    } else if (practice) {
        rl_text_add_coloured(text, RL_YELLOW, "practise");
        rl_text_add(text, ": roofline %s", practice);
        if (further[which])
            rl_text_add(text, "\n%*sand: roofline %s", FURTHER_COLUMN, "", further[which]);
    } else {
        rl_text_add(text, "%d not reached", count_of(&row, NOT_REACHED));
    }
    rl_text_add(text, "\n");
}

void scorecard_to_text(const scorecard *card, bool finished, rl_text *text) {
    add_debrief(card, text);
    rl_text_add(text, "\n");
    rl_text_add_coloured(text, RL_BOLD, "Scorecard");
    rl_text_add(text, ": %d of %d right, in %s.\n", count_of(card, EARNED), card->count,
                as_clock(seconds_taken(card, card->count)).text);
    for (int which = 0; which < COMPETENCIES; which++) add_score_row(card, (competency)which, text);
    if (finished && count_of(card, NOT_REACHED) > 0)
        rl_text_add(text,
                    "Time ran out, so practise for pace: round early, and use `roofline drill`.\n");
}
