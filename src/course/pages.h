// A problem's statement, hints and write-up, which are Markdown files of the kit's.
#ifndef COURSE_PAGES_H
#define COURSE_PAGES_H

#include "lessons.h"

enum { MOST_HINTS = 3 };

bool read_statement(const lesson *task, rl_text *text, rl_error *error);
bool read_write_up(const lesson *task, rl_text *text, rl_error *error);
// Lays out all or part of one of its pages for a terminal. `folder` is "exercises" or "solutions".
void page_to_text(const lesson *task, const char *folder, const char *markdown, rl_text *text);
// As one file that compiles by itself. `path` is "" for the tree walk, which has no solution.
bool read_solution_code(const lesson *task, char path[RL_PATH_SIZE], rl_text *text,
                        rl_error *error);
// The same for any file of its ladder.
bool read_rung_code(const lesson *task, const char *file, char path[RL_PATH_SIZE], rl_text *text,
                    rl_error *error);
// The text under each "## " heading of hints.md. Free each afterwards.
bool read_hints(const lesson *task, rl_text hints[MOST_HINTS], rl_error *error);

// Counts one more hint as seen, and sets `*seen` to how many are, even if that could not be saved.
bool reveal_hint(const lesson *task, int *seen, rl_error *error);
// Notes that the learner has named the bottleneck, so that verdicts may name it too.
bool note_bottleneck_named(const lesson *task, rl_error *error);

#endif
