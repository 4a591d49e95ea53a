#include "track_view.h"

#include "../../common/base/figures.h"
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../../common/progress.h"
#include "chapters.h"
#include "workspace.h"

#include <math.h>

enum { NAME_COLUMNS = 34, SUMMARY_COLUMN = 59 };

static double best_speedup(const rl_records *progress, const lesson *task) {
    return rl_record_number(progress, task->name, "best_speedup");
}

static bool is_at_the_roof(const rl_records *progress, const lesson *task) {
    return rl_record_text(progress, task->name, "at_the_roof") != NULL;
}

// It wraps under its own column, and does not end the line.
static void add_summary(const lesson *task, rl_text *text) {
    char indent[SUMMARY_COLUMN + 1], summary[160];
    rl_text wrapped = RL_EMPTY_TEXT;
    const bool is_slow = task->kernel && task->kernel->kind == SLOW_ROUND;
    rl_format(indent, sizeof indent, "%*s", SUMMARY_COLUMN, "");
    rl_format(summary, sizeof summary, "%s%s", is_slow ? "slow: " : "", task->summary);
    rl_text_add_wrapped(&wrapped, indent, summary);
    if (!wrapped.out_of_memory) rl_text_add(text, "%s", rl_trim(wrapped.data));
    text->out_of_memory |= wrapped.out_of_memory;
    rl_text_free(&wrapped);
}

static void add_problem_row(const rl_records *progress, const lesson *task, rl_text *text) {
    char status[16];
    bool solved = rl_is_solved(progress, task->name);
    rl_format(status, sizeof status, "%-11s",
              is_at_the_roof(progress, task) ? "at the roof"
              : solved                       ? "solved"
              : is_started(task)             ? "started"
                                             : "-");
    rl_text_add(text, "   %-*s ", NAME_COLUMNS, task->name);
    if (solved)
        rl_text_add_coloured(text, RL_GREEN, status);
    else
        rl_text_add(text, "%s", status);
    double best = best_speedup(progress, task);
    rl_text_add_number(text, isnan(best) ? 8 : 7, 2, best);
    rl_text_add(text, "%s  ", isnan(best) ? "" : "x");
    add_summary(task, text);
    const double cycles = rl_record_number(progress, task->name, "best_cycles");
    if (cycles > 0) rl_text_add(text, ": %s cycles", rl_figure(cycles).text);
    rl_text_add(text, "\n");
}

void track_to_text(const rl_records *progress, rl_text *text) {
    rl_text_add(
        text,
        "You write most of these from a blank starter, and the speedup is over our solution.\n"
        "A slow one is right already: find out why it is slow, and fix it. Its speedup is over the starter.\n\n"
        "   %-*s %-11s%8s\n",
        NAME_COLUMNS, "problem", "status", "speedup");
    for (int number = 1; number <= VLIW_MODULE; number++) {
        const module *each = course_module(number);
        size_t shown = 0;
        char title[96];
        rl_format(title, sizeof title, "%d  %s", number, each->name);
        rl_text_add(text, "\n");
        rl_text_add_coloured(text, RL_BOLD, title);
        if (number < CHAPTER_COUNT)
            rl_text_add(text, "  (`roofline lesson %d`%s)", number,
                        is_read(progress, chapter_at(number)) ? ", read" : "");
        rl_text_add(text, "\n");
        rl_text_add_wrapped(text, "   aim: ", each->objective);
        rl_text_add_wrapped(text, "   tip: ", each->tip);
        for (size_t i = 0; i < lesson_count(); i++) {
            if (lesson_at(i)->module != number) continue;
            add_problem_row(progress, lesson_at(i), text);
            shown++;
        }
        if (!shown) rl_text_add(text, "   (no problems in this version)\n");
    }
}

static void problem_to_json(const rl_records *progress, const lesson *task, rl_text *json) {
    rl_json_open(json, NULL, '{');
    rl_json_string(json, "name", task->name);
    rl_json_string(json, "type", task->type);
    rl_json_string(json, "summary", task->summary);
    task->kind->details_to_json(task, progress, json);
    rl_json_bool(json, "started", is_started(task));
    rl_json_bool(json, "solved", rl_is_solved(progress, task->name));
    rl_json_bool(json, "at_the_roof", is_at_the_roof(progress, task));
    rl_json_number(json, "best_speedup", best_speedup(progress, task));
    rl_json_close(json, '}');
}

void track_to_json(const rl_records *progress, rl_text *json) {
    rl_json_open(json, "modules", '[');
    for (int number = 1; number <= VLIW_MODULE; number++) {
        const module *each = course_module(number);
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", each->name);
        rl_json_string(json, "objective", each->objective);
        rl_json_string(json, "tip", each->tip);
        rl_json_open(json, "problems", '[');
        for (size_t i = 0; i < lesson_count(); i++)
            if (lesson_at(i)->module == number) problem_to_json(progress, lesson_at(i), json);
        rl_json_close(json, ']');
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
}
