// Questions for the terminal, as a printable sheet, and as JSON.
#ifndef QUESTION_VIEW_H
#define QUESTION_VIEW_H

#include "../../common/base/text.h"
#include "grading.h"
#include "paper.h"

#define CONVENTIONS "Units are decimal, an FMA is 2 FLOPs, and whiteboard precision will do."

#define KEY_ON_A_NEW_PAGE "<div style=\"break-before: page\"></div>\n\n## Key\n\n"

// The path of one of the kit's files, as the learner would type it.
void add_kit_path(rl_text *text, const char *inside);
// A line that says where the terms are explained.
void add_where_terms_are(rl_text *text);
void add_question_heading(rl_text *text, const char *heading);
// Wraps each line of `lines` under `indent`, except for code.
void add_lines(rl_text *text, const char *indent, const char *lines);
void question_to_text(const question *q, rl_text *text);
// Right or wrong, the key, and the slips. `result` is NULL for a question that was passed.
void grade_to_text(const question *q, const grade *result, rl_text *text);

// `footer` is a line of Markdown that says how to have it graded. `on` may be NULL.
void paper_to_markdown(const paper *sheet, const char *title, const setting *on, const char *footer,
                       rl_text *text);
// The member "questions" of an open object.
void paper_to_json(const paper *sheet, rl_text *json);
// The members of one question's open object.
void question_to_json(const question *q, rl_text *json);

#endif
