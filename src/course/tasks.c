#include "tasks.h"

#include "../drills/concepts.h"
#include "../drills/recordings.h"
#include "../drills/schedule.h"
#include "chapters.h"
#include "choice.h"
#include "workspace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// What is kept when time is short. A module's later problems follow FURTHER_PROBLEM, one rank each.
enum {
    LESSON,
    MISSED_TOPIC,
    SHORT_MOCK,
    MODULE_TOPIC,
    FULL_MOCK,
    FIRST_PROBLEM,
    SLOW_ROUND_RANK,
    OTHER_PRACTICE,
    FURTHER_PROBLEM,
    FURTHER_CONCEPTS = FURTHER_PROBLEM + 2,
    OPTIONAL = 1000
};

enum { DRILL_QUESTIONS = 3, DRILL_MINUTES = 5, FIRST_CONCEPTS = 5, CONCEPT_MINUTES = 3 };
enum { EXERCISE_MINUTES = 40, SLOW_ROUND_MINUTES = 25, VLIW_MINUTES = 120 };
enum { SHORT_MOCK_MINUTES = 30, FULL_MOCK_MINUTES = 45 };
static const int writing_minutes[CHAPTER_COUNT] = {0, 20, 30, 30, 30, 60, 90};

// The chapter that explains the terms of a topic, an area of concepts or an exercise.
static const struct {
    const char *name;
    int chapter;
} taught_in[] = {
    {"sectors", 1},   {"banks", 2},     {"execution", 3},    {"memory", 4},       {"fusion", 4},
    {"occupancy", 4}, {"in-flight", 4}, {"tail", 4},         {"streams", 4},      {"profiling", 4},
    {"intensity", 5}, {"ridge", 5},     {"floor", 5},        {"tiling", 5},       {"batch", 5},
    {"peak", 5},      {"precision", 5}, {"attention", 6},    {"matrix-cores", 5}, {"decode", 6},
    {"kv-cache", 6},  {"diagnosis", 6}, {"quantisation", 6}, {"serving", 6},      {"01", 5},
    {"02", 6},        {"05", 5},
};

// What no chapter teaches comes after the last, beside the VLIW drill.
enum { AFTER_THE_CHAPTERS = VLIW_MODULE };

static int place_of(const char *name) {
    for (size_t i = 0; i < RL_COUNT(taught_in); i++)
        if (strcmp(name, taught_in[i].name) == 0) return taught_in[i].chapter;
    return AFTER_THE_CHAPTERS;
}

int chapter_of_exercise(const char *number) {
    return place_of(number);
}

static plan_task *add_task(task_list *tasks, plan_task task, const char *prefix, const char *name,
                           const char *title) {
    plan_task *added = &tasks->at[tasks->count++];
    *added = task;
    added->subject = name;
    if (added->needs == AFTER_THE_CHAPTERS) added->needs = MODULE_COUNT;
    rl_format(added->name, sizeof added->name, "%s%s", prefix, name);
    rl_format(added->title, sizeof added->title, "%s", title);
    return added;
}

#define SET_COMMAND(task, ...) rl_format((task)->command, sizeof(task)->command, __VA_ARGS__)

static void mark_missed(plan_task *task) {
    const plan_task before = *task;
    rl_format(task->title, sizeof task->title, "missed: %s", before.title);
}

static void add_chapter(const rl_records *progress, int number, task_list *tasks) {
    const lesson *chapter = chapter_at(number);
    const plan_task task = {.kind = LESSON_TASK,
                            .stage = FIRST_ROUND,
                            .minutes = CHAPTER_MINUTES,
                            .rank = LESSON,
                            .needs = number - 1,
                            .count = !is_worth_reading(progress, chapter),
                            .goal = 1};
    plan_task *added = add_task(tasks, task, "", chapter->name, chapter->summary);
    SET_COMMAND(added, "roofline lesson %d", number);
}

static void add_topics(const rl_records *progress, int place, task_list *tasks) {
    const bool is_taught =
        !is_worth_reading(progress, chapter_at(place == AFTER_THE_CHAPTERS ? MODULE_COUNT : place));
    for (const topic *each = topics; each < topics + TOPIC_COUNT; each++) {
        if (place_of(each->name) != place) continue;
        const topic_record record = record_of(progress, each->name);
        const bool missed = record.missed_last_time;
        const plan_task task = {.kind = DRILL_TASK,
                                .stage = missed && is_taught ? FIRST_DAY : FIRST_ROUND,
                                .minutes = DRILL_MINUTES,
                                .rank = missed                        ? MISSED_TOPIC
                                        : place == AFTER_THE_CHAPTERS ? OTHER_PRACTICE
                                                                      : MODULE_TOPIC,
                                .needs = place,
                                .count = record.asked,
                                .goal =
                                    record.asked + (missed || !record.asked ? DRILL_QUESTIONS : 0)};
        plan_task *added = add_task(tasks, task, "drill-", each->name, each->summary);
        if (missed) mark_missed(added);
        SET_COMMAND(added, "roofline drill --topic %s --count %d", each->name, DRILL_QUESTIONS);
    }
}

// An area has two sittings: a few questions, and then as many as it has more. They count answers,
// not questions met, since a miss comes back within a sitting.
static void add_concepts(const area_record *records, int place, task_list *tasks) {
    for (int area = 0; area < CONCEPT_AREAS; area++) {
        const char *name = concept_areas[area].name;
        const area_record record = records[area];
        int goal = record.asked;
        for (int is_rest = 0; is_rest <= 1 && place_of(name) == place; is_rest++) {
            const int questions = is_rest ? record.questions - FIRST_CONCEPTS : FIRST_CONCEPTS;
            const bool missed = record.missed && !is_rest;
            const bool is_needed = missed || record.seen + goal - record.asked <
                                                 (is_rest ? record.questions : FIRST_CONCEPTS);
            if (questions <= 0) continue;
            if (is_needed) goal += questions;
            const plan_task task = {.kind = CONCEPTS_TASK,
                                    .stage = is_rest ? SECOND_ROUND : FIRST_ROUND,
                                    .minutes = questions * CONCEPT_MINUTES,
                                    .rank = is_rest ? FURTHER_CONCEPTS : OTHER_PRACTICE,
                                    .needs = place,
                                    .count = record.asked,
                                    .goal = is_needed ? goal : 0};
            plan_task *added = add_task(tasks, task, is_rest ? "more-concepts-" : "concepts-", name,
                                        concept_areas[area].summary);
            if (missed) mark_missed(added);
            SET_COMMAND(added, "roofline drill --concepts --topic %s --count %d", name, questions);
        }
    }
}

static void add_problems(const rl_records *progress, int number, task_list *tasks) {
    int to_write = 0, slow = 0; // of the module's problems before this one
    for (size_t i = 0; i < lesson_count(); i++) {
        const lesson *each = lesson_at(i);
        if (each->module != number) continue;
        const bool is_slow = each->kernel && each->kernel->kind == SLOW_ROUND;
        const bool started = is_started(each);
        const int earlier = is_slow ? slow++ : to_write++;
        const int rank = needs_missing_nvcc(each) ? OPTIONAL
                         : started                ? FIRST_PROBLEM
                         : !each->kernel          ? OPTIONAL
                         : earlier                ? FURTHER_PROBLEM + earlier - 1
                         : is_slow                ? SLOW_ROUND_RANK
                                                  : FIRST_PROBLEM;
        const plan_task task = {.kind = PROBLEM_TASK,
                                .stage = rank < FURTHER_PROBLEM ? FIRST_ROUND : SECOND_ROUND,
                                .minutes = !each->kernel ? VLIW_MINUTES
                                           : is_slow     ? SLOW_ROUND_MINUTES
                                                         : writing_minutes[number],
                                .rank = rank,
                                .needs = each->kernel ? number : NO_CHAPTER,
                                .count = rl_is_solved(progress, each->name),
                                .goal = 1};
        plan_task *added = add_task(tasks, task, "", each->name, each->summary);
        SET_COMMAND(added, "roofline %s %s", started ? "watch" : "start", each->name);
    }
}

static void add_exercise(const rl_records *progress, const char *number, const char *title,
                         int chapter, task_list *tasks) {
    if (chapter != chapter_of_exercise(number)) return;
    const plan_task task = {.kind = EXERCISE_TASK,
                            .stage = FIRST_ROUND,
                            .minutes = EXERCISE_MINUTES,
                            .rank = OTHER_PRACTICE,
                            .needs = chapter,
                            .count = rl_is_solved(progress, number),
                            .goal = 1};
    plan_task *added = add_task(tasks, task, "", number, title);
    SET_COMMAND(added, "roofline drill %s", number);
}

// Each new plan asks for one more of each.
static void add_mock(const rl_records *progress, bool is_full, task_list *tasks) {
    const char *name = is_full ? "mock-full" : "mock";
    const int taken = (int)fmin(fmax(rl_record_number(progress, name, "taken"), 0), 1e9);
    const plan_task task = {.kind = MOCK_TASK,
                            .stage = is_full ? LAST_DAY : FIRST_ROUND,
                            .minutes = is_full ? FULL_MOCK_MINUTES : SHORT_MOCK_MINUTES,
                            .rank = is_full ? FULL_MOCK : SHORT_MOCK,
                            .needs = MODULE_COUNT,
                            .count = taken,
                            .goal = taken + 1};
    plan_task *added = add_task(tasks, task, "", name,
                                is_full ? "a whole interview, with a kernel to write"
                                        : "a timed interview at the whiteboard");
    SET_COMMAND(added, "roofline mock%s", is_full ? " --full" : "");
}

bool list_tasks(const rl_records *progress, task_list *tasks, rl_error *error) {
    enum { EXERCISES = EXERCISE_COUNT + 1, MOCKS = 2 };
    area_record areas[CONCEPT_AREAS];
    *tasks = (task_list){NULL, 0};
    if (!records_of_areas(progress, areas, error)) return false;
    tasks->at = calloc(lesson_count() + CHAPTER_COUNT + TOPIC_COUNT + (size_t)2 * CONCEPT_AREAS +
                           EXERCISES + MOCKS,
                       sizeof *tasks->at);
    if (!tasks->at) return RL_FAIL(error, "out of memory");
    for (int place = 0; place <= AFTER_THE_CHAPTERS; place++) {
        if (place < CHAPTER_COUNT) add_chapter(progress, place, tasks);
        for (int i = 0; i < EXERCISE_COUNT; i++)
            add_exercise(progress, paper_exercises[i].number, paper_exercises[i].title, place,
                         tasks);
        add_topics(progress, place, tasks);
        add_problems(progress, place, tasks);
        add_exercise(progress, RECORDINGS_NUMBER, RECORDINGS_TITLE, place, tasks);
        add_concepts(areas, place, tasks);
    }
    add_mock(progress, false, tasks);
    add_mock(progress, true, tasks);
    return true;
}
