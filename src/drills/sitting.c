#include "sitting.h"

#include "../../common/base/process.h"
#include "../../common/base/program.h"
#include "../../common/base/prompt.h"
#include "../../common/base/spelling.h"
#include "question_view.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <termios.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted_by, time_is_up;

static void note_signal(int number) {
    if (number == SIGALRM)
        time_is_up = 1;
    else if (!interrupted_by || interrupted_by == SIGINT) // which alone may be forgotten
        interrupted_by = number;
    // A signal that comes just before a read would not end it, so another follows.
    alarm(1);
}

static void report_once(sitting *now, const rl_error *error) {
    if (!now->failed) rl_warn(now->program, error);
    now->failed = true;
}

void begin_sitting(sitting *now, const char *program) {
    struct sigaction on_alarm = {.sa_handler = note_signal};
    rl_error error;
    *now = (sitting){.program = program};
    if (!rl_progress_read(&now->progress, &error)) report_once(now, &error);
    sigaction(SIGALRM, &on_alarm, NULL);
    handle_interrupts(note_signal);
}

int end_sitting(sitting *now, int exit_code) {
    rl_records_free(&now->progress);
    handle_interrupts(SIG_DFL);
    if (interrupted_by) raise(interrupted_by);
    return now->failed ? RL_EXIT_FAILED : exit_code;
}

void set_time_limit(double seconds) {
    struct itimerval limit = {
        .it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 999999) + 1}};
    setitimer(ITIMER_REAL, &limit, NULL);
    time_is_up = seconds <= 0;
}

bool is_stopping(void) {
    return interrupted_by != 0;
}

bool forget_ctrl_c(void) {
    if (interrupted_by != SIGINT) return false;
    interrupted_by = 0;
    return true;
}

void tell(sitting *now, rl_text *text) {
    now->failed |= rl_print_result(now->program, text, RL_EXIT_OK) != RL_EXIT_OK;
}

bool is_one_of(const char *typed, const char *const *words) {
    while (*words && !rl_same_name(typed, *words)) words++;
    return *words != NULL;
}

reply ask_line(const char *prompt, char *line, size_t size) {
    static const char *const passes[] = {"skip", "pass", "idk", "I don't know", "no idea", NULL};
    static const char *const stops[] = {"q", "quit", "exit", "stop", NULL};
    if (!interrupted_by && !time_is_up && rl_prompt(prompt, line, size)) {
        if (is_one_of(line, stops)) return STOPPED;
        return strcmp(line, "?") == 0 || is_one_of(line, passes) ? PASSED : ANSWERED;
    }
    if (interrupted_by || !time_is_up) return STOPPED;
    tcflush(STDIN_FILENO, TCIFLUSH); // half an answer must not begin the next one
    return OUT_OF_TIME;
}

reply ask_question(sitting *now, const char *heading, const question *q, grade *result) {
    char prompt[64], line[256];
    rl_text text = RL_EMPTY_TEXT;
    rl_error unreadable;
    add_question_heading(&text, heading);
    question_to_text(q, &text);
    tell(now, &text);
    rl_format(prompt, sizeof prompt, "%s%s> ", q->unit.label, q->choice_count ? "" : " ");
    for (;;) {
        *result = (grade){.right = false};
        reply replied = ask_line(prompt, line, sizeof line);
        if (replied != ANSWERED || (line[0] && grade_answer(q, line, result, &unreadable)))
            return replied;
        if (line[0]) fprintf(stderr, "Not read, and not counted: %s.\n", unreadable.message);
        fprintf(stderr, "Try again; ? shows the answer, and q stops.\n");
    }
}

void teach(sitting *now, const question *q, reply replied, const grade *result) {
    rl_text text = RL_EMPTY_TEXT;
    grade_to_text(q, replied == ANSWERED ? result : NULL, &text);
    add_lines(&text, "  ", q->working);
    tell(now, &text);
}

void change_progress(sitting *now, progress_change *change, const void *what) {
    rl_records stored;
    rl_error error;
    change(&now->progress, what);
    bool opened = rl_progress_begin(&stored, &error);
    if (opened) change(&stored, what);
    if (!opened || !rl_records_commit(&stored, &error)) report_once(now, &error);
    rl_records_free(&stored);
}
