// All that a plan can ask of the learner, with how long each takes and how much it matters.
#ifndef COURSE_TASKS_H
#define COURSE_TASKS_H

#include "../../common/base/records.h"
#include "../drills/paper.h"

typedef enum {
    LESSON_TASK,
    EXERCISE_TASK,
    PROBLEM_TASK,
    DRILL_TASK,
    CONCEPTS_TASK,
    MOCK_TASK,
    TASK_KINDS
} task_kind;

// When it is done. A plan goes once through every module before it goes deeper into any.
typedef enum { FIRST_DAY, FIRST_ROUND, SECOND_ROUND, LAST_DAY, STAGES } task_stage;

typedef struct {
    task_kind kind;
    task_stage stage;
    const char *subject; // its problem, topic or the like; an area of concepts has two tasks
    char name[64], title[160], command[96];
    int minutes;
    int rank;        // the lowest get their place first
    int needs;       // the chapter that must come before it, or NO_CHAPTER
    int count, goal; // it is done once a count from the learner's progress reaches the goal
    int day;         // from 1; 0 if it is not in the plan
} plan_task;

enum { NO_CHAPTER = -1 };

typedef struct {
    plan_task *at;
    size_t count;
} task_list;

// In the course's order, and with no days. What the learner has no need of is done. Free `at`.
bool list_tasks(const rl_records *progress, task_list *tasks, rl_error *error);

// The one that explains its terms.
int chapter_of_exercise(const char *number);

static inline bool is_done(const plan_task *task) {
    return task->count >= task->goal;
}

#endif
