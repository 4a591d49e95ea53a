// Asking questions on stdin and stdout, and saving the progress after every answer.
#ifndef SITTING_H
#define SITTING_H

#include "../../common/base/text.h"
#include "../../common/progress.h"
#include "grading.h"

typedef struct {
    const char *program;
    rl_records progress; // as read at the start, with this sitting's changes
    bool failed;         // to save or to print; it has been reported
} sitting;

typedef enum { ANSWERED, PASSED, STOPPED, OUT_OF_TIME } reply;

static inline bool was_given(reply replied) {
    return replied == ANSWERED || replied == PASSED;
}

// From here on an interrupt stops the questions, and end_sitting passes it on.
void begin_sitting(sitting *now, const char *program);
int end_sitting(sitting *now, int exit_code);
// From now; it replaces an earlier one.
void set_time_limit(double seconds);
bool is_stopping(void);
// For one that was meant for a program that we ran. False if none came.
bool forget_ctrl_c(void);

// Prints and frees `text`.
void tell(sitting *now, rl_text *text);
// `words` end with NULL.
bool is_one_of(const char *typed, const char *const *words);
// ANSWERED for any line but `?`, `q` and their like, even an empty one.
reply ask_line(const char *prompt, char *line, size_t size);
// Shows the question, and asks until an answer can be read. `result` is wrong unless ANSWERED.
reply ask_question(sitting *now, const char *heading, const question *q, grade *result);
// Then shows the grade, and the working.
void teach(sitting *now, const question *q, reply replied, const grade *result);

// Applies `change` to the sitting's copy and, under the lock, to the stored progress.
typedef void progress_change(rl_records *progress, const void *what);
void change_progress(sitting *now, progress_change *change, const void *what);

#endif
