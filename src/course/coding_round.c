#include "coding_round.h"

#include "../../common/base/clock.h"
#include "../../common/base/file_version.h"
#include "../../common/base/files.h"
#include "../../common/base/program.h"
#include "../drills/scorecard.h"
#include "../explain/time_view.h"
#include "../judge/verdict_view.h"
#include "pages.h"
#include "work_folder.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

enum { CALL_LIMIT_S = 10 };
#define COMMANDS "e edits it, Enter checks it, s shows the statement, d hands it in, and q stops."

const lesson *draw_coding_problem(uint32_t seed) {
    static const char *const names[] = {
        "matrix-transpose", "1d-convolution", "2d-jacobi-stencil", "reduction",
        "dot-product",      "softmax",        "rms-normalization", "layer-normalization"};
    return lesson_named(names[roll(&(dice){~seed, 0}, RL_COUNT(names))]);
}

bool find_coding_problem(const char *name, const lesson **found, rl_error *error) {
    return find_lesson(name, found, error) &&
           (((*found)->kernel && (*found)->kernel->kind == FROM_BLANK) ||
            RL_FAIL(error, "%s is no kernel to write: take one that `roofline list` marks 'write'",
                    (*found)->name));
}

bool open_coding_file(coding_round *round, rl_error *error) {
    char starter[RL_PATH_SIZE], folder[RL_PATH_SIZE];
    const bool is_new = round->file_number == 0;
    bool existed = false;
    if (!starter_path(round->task, starter, error) || !work_folder(folder, error)) return false;
    do {
        round->file_number += is_new;
        if (!rl_format(round->path, sizeof round->path, "%s/mock/%s.%d.%s", folder,
                       round->task->name, round->file_number, round->task->kind->suffix))
            return RL_FAIL(error, "the work folder's path is too long: set ROOFLINE_WORK");
        if (!rl_copy_to_new_file(starter, round->path, &existed, error)) return false;
    } while (is_new && existed);
    return true;
}

static void cut_from(rl_text *text, const char *words) {
    char *at = text->data ? strstr(text->data, words) : NULL;
    if (!at) return;
    *at = '\0';
    text->length = (size_t)(at - text->data);
}

// All that `check` says of a kernel that works would answer the follow-ups.
static void take_verdict(const verdict *found, void *context) {
    own_result *own = context;
    rl_text text = RL_EMPTY_TEXT;
    own->works = found->passed || strcmp(found->outcome, "too_slow") == 0 ||
                 strcmp(found->outcome, "bottleneck_found") == 0;
    own->passed = found->passed;
    own->model = found->models[OWN_MODEL];
    own->ms = found->on_gpu ? found->own.ms : own->model.time.ms;
    own->device = found->on_gpu ? found->device : found->target.device;
    rl_format(own->time_label, sizeof own->time_label, "%s",
              found->on_gpu ? "measured" : model_label(&found->target));
    if (found->printed.length)
        rl_text_add(&text, "It printed:\n%s\n", rl_text_string(&found->printed));
    if (found->correct) {
        rl_text_add_coloured(&text, found->passed ? RL_GREEN : RL_YELLOW,
                             found->passed ? "PASSED" : "NOT PASSED");
        rl_text_add(&text, "\n");
        rl_text_add_wrapped(&text, "  ", found->reason.message);
    } else {
        verdict_to_text(found, &(verdict_standing){.predicted_intensity = NAN}, &text);
        cut_from(&text, "next        : "); // its commands are for the saved answer
    }
    rl_print_result("roofline mock", &text, RL_EXIT_OK);
    own->judged = true;
}

static void run_judge(void *request) {
    handle_interrupts(SIG_DFL);
    check_problem(request);
    fflush(NULL);
}

// False if a signal ended it. Ctrl-C reaches the child by itself, and any other is passed on.
static bool wait_aside(pid_t child) {
    int status = 0;
    while (child && waitpid(child, &status, 0) < 0 && errno == EINTR)
        if (!forget_ctrl_c() && is_stopping()) kill(child, SIGTERM);
    forget_ctrl_c();
    return !WIFSIGNALED(status);
}

static bool is_untouched(const coding_round *round) {
    char starter[RL_PATH_SIZE];
    rl_error no_kit;
    return starter_path(round->task, starter, &no_kit) && rl_same_contents(starter, round->path);
}

bool judge_coding_file(sitting *now, coding_round *round) {
    rl_text text = RL_EMPTY_TEXT;
    round->result = (own_result){.ms = NAN};
    rl_text_add(&text, is_untouched(round) ? "The file is still the starter.\n"
                                           : "Checking. The clock waits, and Ctrl-C cancels.\n");
    tell(now, &text);
    if (is_untouched(round)) return true;
    // The judge has signal handlers of its own, so it gets a process of its own.
    own_result *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        fprintf(stderr, "%s: out of memory\n", now->program);
        return false;
    }
    check_request request = {.command = now->program,
                             .task = round->task->kernel,
                             .source = round->path,
                             .device = round->device,
                             .warp = round->warp,
                             .time_limit_s = CALL_LIMIT_S,
                             .take_verdict = take_verdict,
                             .context = shared};
    const bool ended = wait_aside(start_aside(run_judge, &request));
    if (shared->judged)
        round->result = *shared;
    else
        rl_text_add(&text, "\nIt was not checked.\n");
    tell(now, &text);
    munmap(shared, sizeof *shared);
    return ended;
}

static void run_editor(const sitting *now, const char *path) {
    const char *visual = getenv("VISUAL"), *editor = visual && *visual ? visual : getenv("EDITOR");
    command line = {.count = 0};
    pid_t child = 0;
    rl_error error;
    add_split_words(&line, editor && *editor ? editor : "vi");
    add_words(&line, path, NULL);
    if (start_process(&line, NULL, false, &child, &error))
        wait_aside(child);
    else
        fprintf(stderr, "%s: %s; set EDITOR, or open the file in another window\n", now->program,
                error.message);
}

static void show_statement(sitting *now, const coding_round *round) {
    rl_text page = RL_EMPTY_TEXT, text = RL_EMPTY_TEXT;
    rl_error error;
    if (!read_statement(round->task, &page, &error)) rl_warn(now->program, &error);
    cut_from(&page, "Before you write it");
    page_to_text(round->task, "exercises", rl_text_string(&page), &text);
    rl_text_free(&page);
    rl_text_add(&text, "Your file is ");
    rl_text_add_shell_word(&text, rl_short_path(round->path));
    rl_text_add(&text,
                "\nEdit it in any window: it is not your saved answer, and it is kept.\n" COMMANDS
                "\n");
    tell(now, &text);
}

// An editor cannot be stopped when the time is up, so the file's own time decides.
static bool was_saved_late(const char *path, double overtime_s) {
    const double saved_s = (double)rl_file_version_of(path).saved_ns / 1e9;
    return overtime_s > 0 && saved_s > (double)time(NULL) + 1 - overtime_s;
}

reply hold_coding_round(sitting *now, coding_round *round, double limit_s, double *seconds) {
    static const char *const checks[] = {"c", "check", NULL}, *const edits[] = {"e", "edit", NULL};
    static const char *const shows[] = {"s", "statement", NULL}, *const ends[] = {"d", "done",
                                                                                  NULL};
    rl_file_version judged = {.exists = false};
    rl_text text = RL_EMPTY_TEXT;
    reply replied = ANSWERED;
    char prompt[32], line[256];
    show_statement(now, round);
    for (bool is_over = false; !is_over && !round->result.passed;) {
        const double asked_ms = rl_clock_ms();
        set_time_limit(limit_s - *seconds);
        rl_format(prompt, sizeof prompt, "%s left > ", as_clock(limit_s - *seconds).text);
        replied = ask_line(prompt, line, sizeof line);
        if (replied == ANSWERED && is_one_of(line, edits)) run_editor(now, round->path);
        *seconds += (rl_clock_ms() - asked_ms) / 1000;
        if (replied == STOPPED) break;
        if (replied == OUT_OF_TIME) {
            round->saved_late = was_saved_late(round->path, *seconds - limit_s);
            rl_text_add(&text, "\nTime is up for this round.%s\n",
                        round->saved_late ? " The file was saved after that, so it earns no mark."
                                          : "");
            tell(now, &text);
        }
        const rl_file_version saved = rl_file_version_of(round->path);
        is_over = replied == OUT_OF_TIME || (replied == ANSWERED && is_one_of(line, ends));
        if (is_over && round->result.judged && rl_same_version(saved, judged)) break;
        if (is_over || !line[0] || is_one_of(line, checks)) {
            judged = saved;
            const bool ended = judge_coding_file(now, round);
            if (!ended && replied == OUT_OF_TIME) return STOPPED;
            is_over &= ended;
        } else if (is_one_of(line, shows)) {
            show_statement(now, round);
        } else if (!is_one_of(line, edits)) { // here a ? is a call for help, not a surrender
            fputs(COMMANDS "\n", stderr);
        }
        if (is_stopping()) return STOPPED;
    }
    return replied;
}
