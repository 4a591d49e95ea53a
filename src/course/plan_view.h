// A study plan, as text and as JSON.
#ifndef COURSE_PLAN_VIEW_H
#define COURSE_PLAN_VIEW_H

#include "plan.h"

// Every day, and what is left out.
void plan_to_text(const study_plan *plan, rl_text *text);
// Today's tasks, and those that are left from earlier days.
void today_to_text(const study_plan *plan, rl_text *text);
void plan_to_json(const study_plan *plan, bool is_saved, rl_text *json);
// As in "a drill".
const char *one_of_kind(task_kind kind);

#endif
