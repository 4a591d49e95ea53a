// roofline solution: our answer, and why.
#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../course/pages.h"
#include "../judge/ladder.h"
#include "../judge/spec/catalog.h"
#include "commands.h"
#include "problem_arguments.h"

#include <string.h>

#define PROGRAM "roofline solution"

static const char help[] =
    "usage: roofline solution [NAME] [--rung N] [--json]\n"
    "\n"
    "Shows our solution and its write-up: the evidence, the fix, the new place on the roofline, and\n"
    "how to say it in an interview. Your own file is not touched.\n"
    "\n"
    "  --rung N   some problems have a ladder of files, each one idea faster: show that one, from 1\n";

typedef struct {
    ladder rungs;
    int rung; // that is shown, from 1; or 0 if the problem has no files
    char path[RL_PATH_SIZE];
    rl_text write_up, code;
} shown_solution;

static bool choose_rung(const lesson *task, const char *typed, shown_solution *shown,
                        rl_error *error) {
    const problem *kernel = problem_named(task->name);
    if (kernel) find_ladder(kernel, &shown->rungs);
    shown->rung = shown->rungs.portable_count;
    if (!typed) return true;
    if (shown->rungs.count < 2)
        return RL_FAIL(error, "%s has no ladder: leave out --rung", task->name);
    shown->rung = strlen(typed) == 1 ? typed[0] - '0' : 0;
    return (shown->rung >= 1 && shown->rung <= shown->rungs.count) ||
           RL_FAIL(error, "--rung is '%.40s', but %s has rungs 1 to %d", typed, task->name,
                   shown->rungs.count);
}

static void add_json(const lesson *task, const shown_solution *shown, rl_text *text) {
    rl_json_open(text, NULL, '{');
    rl_json_string(text, "name", task->name);
    rl_json_string(text, "file", shown->path[0] ? shown->path : NULL);
    rl_json_string(text, "code", shown->path[0] ? rl_text_string(&shown->code) : NULL);
    rl_json_string(text, "write_up", rl_text_string(&shown->write_up));
    rl_json_open(text, "rungs", '[');
    for (int i = 0; i < shown->rungs.count; i++) rl_json_string(text, NULL, shown->rungs.files[i]);
    rl_json_close(text, ']');
    rl_json_close(text, '}');
}

static void add_page(const lesson *task, const shown_solution *shown, rl_text *text) {
    page_to_text(task, "solutions", rl_text_string(&shown->write_up), text);
    if (!shown->path[0]) return;
    rl_text_add(text, "\n## ");
    rl_text_add_printable(text, rl_short_path(shown->path));
    rl_text_add(text, "\n\n%s", rl_text_string(&shown->code));
    if (shown->rungs.count > 1)
        rl_text_add(text,
                    "\n// This is rung %d of %d. `roofline solution %s --rung N` shows another.\n",
                    shown->rung, shown->rungs.count, task->name);
}

int command_solution(int argc, char **argv) {
    const char *name = NULL, *rung = NULL;
    bool json = false;
    const rl_option options[] = {
        {NULL, NULL, &name}, {"--rung", NULL, &rung}, {"--json", &json, NULL}};
    const rl_program program = {PROGRAM, help, options, RL_COUNT(options)};
    int exit_code = RL_EXIT_OK;
    if (!rl_parse_arguments(&program, argc, argv, &exit_code)) return exit_code;

    const lesson *task = NULL;
    shown_solution shown = {.write_up = RL_EMPTY_TEXT, .code = RL_EMPTY_TEXT};
    rl_text text = RL_EMPTY_TEXT;
    rl_error error;
    if (!problem_from_name(name, OR_IN_HAND, &task, &error) ||
        !choose_rung(task, rung, &shown, &error))
        return rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    const bool readable = read_write_up(task, &shown.write_up, &error) &&
                          (rung ? read_rung_code(task, shown.rungs.files[shown.rung - 1],
                                                 shown.path, &shown.code, &error)
                                : read_solution_code(task, shown.path, &shown.code, &error));
    if (readable) (json ? add_json : add_page)(task, &shown, &text);
    rl_text_free(&shown.write_up);
    rl_text_free(&shown.code);
    return readable ? rl_print_result(PROGRAM, &text, RL_EXIT_OK)
                    : rl_report(PROGRAM, &error, RL_EXIT_FAILED);
}
