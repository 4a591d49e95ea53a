#include "practice.h"

#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "question_view.h"
#include "sitting.h"

#include <string.h>

#define HOW_TO_ANSWER                                                                              \
    "Type a number or arithmetic, with a unit if you like. ? shows the answer, and q stops."

typedef struct {
    const question *q;
    bool right;
    const exercise *of; // or NULL
    const paper *parts;
} answer_given;

static rl_short_text field_of(const question *part) {
    rl_short_text field;
    rl_format(field.text, sizeof field.text, "part-%s", part->part);
    for (char *at = field.text; *at; at++)
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    return field;
}

static bool is_done(const rl_records *progress, const exercise *of, const question *part) {
    return rl_record_text(progress, of->number, field_of(part).text) != NULL;
}

static int parts_left(const rl_records *progress, const exercise *of, const paper *parts) {
    int left = 0;
    for (int i = 0; i < parts->count; i++) left += !is_done(progress, of, &parts->at[i]);
    return left;
}

static void store_answer(rl_records *progress, const void *what) {
    const answer_given *given = what;
    if (!given->of) note_answer(progress, given->q->topic, given->right);
    if (!given->of || !given->right) return;
    rl_set_record_text(progress, given->of->number, field_of(given->q).text, "right");
    if (parts_left(progress, given->of, given->parts) == 0)
        rl_set_solved(progress, given->of->number);
}

// False if the learner stopped instead of answering.
static bool ask_and_teach(sitting *now, const char *heading, answer_given *given) {
    grade result;
    reply replied = ask_question(now, heading, given->q, &result);
    if (!was_given(replied)) return false;
    given->right = result.right;
    change_progress(now, store_answer, given);
    teach(now, given->q, replied, &result);
    return true;
}

static void add_missed_topics(const rl_records *progress, rl_text *text) {
    rl_text names = RL_EMPTY_TEXT;
    for (int i = 0; i < TOPIC_COUNT; i++)
        if (record_of(progress, topics[i].name).missed_last_time)
            rl_text_add(&names, "%s%s", names.length ? ", " : "", topics[i].name);
    if (names.length) rl_text_add_wrapped(text, "Coming back soon: ", names.data);
    rl_text_free(&names);
}

int practise_topics(const char *program, dealer *from, int count, bool follows_progress) {
    paper dealt;
    sitting now;
    rl_text text = RL_EMPTY_TEXT;
    rl_error error;
    if (!open_paper(&dealt, count, &error)) return rl_report(program, &error, RL_EXIT_FAILED);
    begin_sitting(&now, program);
    int answered = 0, right = 0, exit_code = RL_EXIT_OK;
    for (; answered < count; answered++) {
        char heading[128];
        if (!deal(from, follows_progress ? &now.progress : NULL, &dealt, &error)) {
            exit_code = rl_report(program, &error, RL_EXIT_USAGE);
            break;
        }
        if (answered == 0) {
            rl_text_add(&text, "On ");
            rl_text_add_printable(&text, from->on->title);
            rl_text_add(&text, ".\n" CONVENTIONS "\n" HOW_TO_ANSWER "\n");
            add_where_terms_are(&text);
            tell(&now, &text);
        }
        answer_given given = {.q = &dealt.at[answered]};
        rl_format(heading, sizeof heading, "%d of %d: %s (seed %u)", answered + 1, count,
                  given.q->topic, given.q->seed);
        if (!ask_and_teach(&now, heading, &given)) break;
        right += given.right;
    }
    if (dealt.count > 0) rl_text_add(&text, "\n%d of %d right.\n", right, answered);
    if (dealt.count > 0) add_missed_topics(&now.progress, &text);
    tell(&now, &text);
    close_paper(&dealt);
    return end_sitting(&now, exit_code);
}

static void add_page_path(rl_text *text, const char *folder, const exercise *which,
                          const char *suffix) {
    char inside[128];
    rl_format(inside, sizeof inside, "%s/%.*s%s.md", folder, (int)strcspn(which->page, "."),
              which->page, suffix);
    add_kit_path(text, inside);
}

int practise_exercise(const char *program, const exercise *which, const paper *parts,
                      bool resumes) {
    sitting now;
    rl_text text = RL_EMPTY_TEXT;
    begin_sitting(&now, program);
    int left = parts_left(&now.progress, which, parts), answered = 0, right = 0;
    resumes &= left > 0 && left < parts->count;
    int count = resumes ? left : parts->count;
    rl_text_add(&text, "Work through ");
    add_page_path(&text, "exercises", which, "");
    rl_text_add(&text, " first.\n" CONVENTIONS "\n" HOW_TO_ANSWER "\n");
    if (parts->at[0].formula)
        rl_text_add(&text, "Better, type a formula in s and d, as in `3*s*d` or `s^2(d + 1)`.\n");
    if (resumes)
        rl_text_add(&text, "%d of its %d parts are left; --all asks every one.\n", left,
                    parts->count);
    tell(&now, &text);
    for (const question *q = parts->at; q < parts->at + parts->count; q++) {
        char heading[64];
        if (resumes && is_done(&now.progress, which, q)) continue;
        answer_given given = {q, false, which, parts};
        rl_format(heading, sizeof heading, "%s (%d of %d)", q->part, answered + 1, count);
        if (!ask_and_teach(&now, heading, &given)) break;
        answered++;
        right += given.right;
    }
    left = parts_left(&now.progress, which, parts);
    rl_text_add(&text, "\n%d of %d right. ", right, answered);
    if (left > 0) {
        rl_text_add(&text, "%d left: `roofline drill %s` goes on with %s.\n", left, which->number,
                    left > 1 ? "them" : "it");
    } else {
        rl_text_add(&text, "Exercise %s is solved. For the plot, and how to say it aloud, read\n",
                    which->number);
        add_page_path(&text, "solutions", which, "_solution");
    }
    tell(&now, &text);
    return end_sitting(&now, left == 0 && right == count ? RL_EXIT_OK : RL_EXIT_FAILED);
}

void topics_to_text(const rl_records *progress, rl_text *text) {
    for (const topic *each = topics; each < topics + TOPIC_COUNT; each++) {
        topic_record record = record_of(progress, each->name);
        rl_text_add(text, "%-15s %-*s", each->name, record.asked ? 48 : 0, each->summary);
        if (record.asked) rl_text_add(text, "%d of %d right", record.right, record.asked);
        rl_text_add(text, "%s\n", record.missed_last_time ? ", missed last time" : "");
    }
}

void topics_to_json(const rl_records *progress, rl_text *json) {
    rl_json_open(json, "topics", '[');
    for (const topic *each = topics; each < topics + TOPIC_COUNT; each++) {
        topic_record record = record_of(progress, each->name);
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", each->name);
        rl_json_string(json, "summary", each->summary);
        rl_json_number(json, "asked", record.asked);
        rl_json_number(json, "right", record.right);
        rl_json_bool(json, "missed_last_time", record.missed_last_time);
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
}
