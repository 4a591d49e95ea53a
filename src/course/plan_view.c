#include "plan_view.h"

#include "../../common/base/json.h"
#include "../../common/base/markup.h"
#include "../../common/base/program.h"

#include <string.h>

enum { COMMAND_COLUMNS = 47, TITLE_COLUMNS = 37, MOST_ROWS_BEHIND = 5 };

static const struct {
    const char *name, *plural, *one;
} kinds[TASK_KINDS] = {[LESSON_TASK] = {"lesson", "lessons", "a lesson"},
                       [EXERCISE_TASK] = {"exercise", "exercises", "an exercise"},
                       [PROBLEM_TASK] = {"problem", "problems", "a problem"},
                       [DRILL_TASK] = {"drill", "drills", "a drill"},
                       [CONCEPTS_TASK] = {"concepts", "concepts", "questions in words"},
                       [MOCK_TASK] = {"mock", "mocks", "a mock"}};

const char *one_of_kind(task_kind kind) {
    return kinds[kind].one;
}

static bool is_left_out(const plan_task *task) {
    return !task->day && !is_done(task);
}

// Day 0 is what is left out.
static int minutes_of_day(const study_plan *plan, int day) {
    int minutes = 0;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const plan_task *task = &plan->tasks.at[i];
        if (day ? task->day == day : is_left_out(task)) minutes += task->minutes;
    }
    return minutes;
}

static void add_duration(int minutes, rl_text *text) {
    if (minutes >= 60) rl_text_add(text, "%d h%s", minutes / 60, minutes % 60 ? " " : "");
    if (minutes < 60 || minutes % 60) rl_text_add(text, "%d min", minutes % 60);
}

// A long command names its subject, and has no room for a title.
static void add_task_row(const study_plan *plan, const plan_task *task, rl_text *text) {
    if (is_done(task))
        rl_text_add_coloured(text, RL_GREEN, "done");
    else
        rl_text_add_coloured(text, RL_BOLD, task == next_task(plan) ? "next" : "    ");
    char title[sizeof task->title] = "";
    if (strlen(task->command) < COMMAND_COLUMNS)
        rl_fit_columns(task->title, TITLE_COLUMNS, title, sizeof title);
    rl_text_add(text, " %4d min  %-*s%s\n", task->minutes, *title ? COMMAND_COLUMNS : 0,
                task->command, title);
}

static void add_day(const study_plan *plan, int day, rl_text *text) {
    char date[16], heading[64];
    date_of_day(plan, day, date);
    rl_format(heading, sizeof heading, "Day %d, %s%s", day, date,
              day == plan->today ? " (today)" : "");
    rl_text_add(text, "\n");
    rl_text_add_coloured(text, RL_BOLD, heading);
    rl_text_add(text, ": ");
    add_duration(minutes_of_day(plan, day), text);
    rl_text_add(text, "\n");
    for (size_t i = 0; i < plan->tasks.count; i++)
        if (plan->tasks.at[i].day == day) add_task_row(plan, &plan->tasks.at[i], text);
}

static void add_free_days(int first, int last, rl_text *text) {
    rl_text_add(text, first == last ? "\nDay %d" : "\nDays %d to", first);
    if (first < last) rl_text_add(text, " %d", last);
    rl_text_add(text, ": free. `roofline drill` brings back what you have missed.\n");
}

// More days are no help to a task that is longer than one.
static void add_remedy(const study_plan *plan, rl_text *text) {
    int longest = 0;
    bool any_fits_a_day = false;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const plan_task *task = &plan->tasks.at[i];
        if (!is_left_out(task)) continue;
        if (task->minutes > longest) longest = task->minutes;
        any_fits_a_day |= task->minutes <= plan->daily_minutes;
    }
    if (any_fits_a_day) rl_text_add(text, " More --days or --hours would make room.");
    if (longest > plan->daily_minutes)
        rl_text_add(text, " The longest task needs --hours %.3g.", longest / 60.0);
    rl_text_add(text, "\n");
}

static void add_left_out(const study_plan *plan, rl_text *text) {
    const int minutes = minutes_of_day(plan, 0);
    if (!minutes) {
        rl_text_add(text, "\nNo lesson, drill or problem is left out.\n");
        return;
    }
    rl_text_add(text, "\n");
    rl_text_add_coloured(text, RL_BOLD, "Left out");
    rl_text_add(text, ": ");
    add_duration(minutes, text);
    rl_text_add(text, ".");
    add_remedy(plan, text);
    for (task_kind kind = 0; kind < TASK_KINDS; kind++) {
        rl_text names = RL_EMPTY_TEXT;
        const char *last = NULL;
        char label[32];
        for (size_t i = 0; i < plan->tasks.count; i++) {
            const plan_task *task = &plan->tasks.at[i];
            if (task->kind != kind || !is_left_out(task) || task->subject == last) continue;
            rl_text_add(&names, "%s%s%s", last ? ", " : "", task->subject,
                        kind == CONCEPTS_TASK && task->stage == SECOND_ROUND ? " (in part)" : "");
            last = task->subject;
        }
        rl_format(label, sizeof label, "  %-10s: ", kinds[kind].plural);
        if (names.length) rl_text_add_wrapped(text, label, rl_text_string(&names));
        text->out_of_memory |= names.out_of_memory;
        rl_text_free(&names);
    }
}

void plan_to_text(const study_plan *plan, rl_text *text) {
    rl_text_add(text, "A plan for %d day%s, of at most ", plan->days, plan->days == 1 ? "" : "s");
    add_duration(plan->daily_minutes, text);
    rl_text_add(text, " a day. The times are rough guesses.\n");
    for (int day = 1; day <= plan->days; day++) {
        const int first = day;
        if (minutes_of_day(plan, day)) {
            add_day(plan, day, text);
            continue;
        }
        while (day < plan->days && !minutes_of_day(plan, day + 1)) day++;
        add_free_days(first, day, text);
    }
    add_left_out(plan, text);
}

void today_to_text(const study_plan *plan, rl_text *text) {
    int behind = 0, behind_minutes = 0;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const plan_task *task = &plan->tasks.at[i];
        if (!task->day || task->day >= plan->today || is_done(task)) continue;
        if (behind == 0) rl_text_add(text, "\nLeft from earlier days:\n");
        if (behind++ < MOST_ROWS_BEHIND) add_task_row(plan, task, text);
        behind_minutes += task->minutes;
    }
    if (behind > MOST_ROWS_BEHIND)
        rl_text_add(text, "               and %d more\n", behind - MOST_ROWS_BEHIND);
    if (behind_minutes > plan->daily_minutes)
        rl_text_add(text, "You are over a day behind. `roofline plan --days %d` plans afresh.\n",
                    plan->days - plan->today + 1);
    if (minutes_of_day(plan, plan->today))
        add_day(plan, plan->today, text);
    else
        add_free_days(plan->today, plan->today, text);
}

static void tasks_to_json(const study_plan *plan, int day, const char *key, rl_text *json) {
    rl_json_open(json, key, '[');
    for (size_t i = 0; i < plan->tasks.count; i++) {
        const plan_task *task = &plan->tasks.at[i];
        if (day ? task->day != day : !is_left_out(task)) continue;
        rl_json_open(json, NULL, '{');
        rl_json_string(json, "name", task->name);
        rl_json_string(json, "kind", kinds[task->kind].name);
        rl_json_string(json, "title", task->title);
        rl_json_string(json, "command", task->command);
        rl_json_number(json, "minutes", task->minutes);
        rl_json_bool(json, "done", is_done(task));
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
}

void plan_to_json(const study_plan *plan, bool is_saved, rl_text *json) {
    const plan_task *next = next_task(plan);
    rl_json_open(json, NULL, '{');
    rl_json_bool(json, "saved", is_saved);
    rl_json_number(json, "daily_minutes", plan->daily_minutes);
    rl_json_number(json, "today", plan->today);
    rl_json_string(json, "next", next ? next->name : NULL);
    rl_json_open(json, "days", '[');
    for (int day = 1; day <= plan->days; day++) {
        char date[16];
        date_of_day(plan, day, date);
        rl_json_open(json, NULL, '{');
        rl_json_number(json, "day", day);
        rl_json_string(json, "date", date);
        rl_json_number(json, "minutes", minutes_of_day(plan, day));
        tasks_to_json(plan, day, "tasks", json);
        rl_json_close(json, '}');
    }
    rl_json_close(json, ']');
    tasks_to_json(plan, 0, "left_out", json);
    rl_json_close(json, '}');
}
