// roofline hint: one more hint each time.
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../course/pages.h"
#include "commands.h"
#include "problem_arguments.h"

#define PROGRAM "roofline hint"

static const char help[] =
    "usage: roofline hint [NAME] [--json]\n"
    "\n"
    "Shows the hints that you have seen, and one more. There are three, and\n"
    "each goes further. The default is the problem that you saved last.\n";

static void show_hints(const lesson *task, const rl_text *hints, int seen, bool json,
                       rl_text *text) {
    if (json) {
        rl_json_open(text, NULL, '{');
        rl_json_string(text, "name", task->name);
        rl_json_open(text, "hints", '[');
        for (int i = 0; i < seen; i++) rl_json_string(text, NULL, rl_text_string(&hints[i]));
        rl_json_close(text, ']');
        rl_json_number(text, "left", MOST_HINTS - seen);
        rl_json_close(text, '}');
        return;
    }
    for (int i = 0; i < seen; i++) {
        rl_text_add(text, "%s%s, hint %d of %d\n", i ? "\n" : "", task->name, i + 1, MOST_HINTS);
        page_to_text(task, "exercises", rl_text_string(&hints[i]), text);
    }
    if (seen == MOST_HINTS && task->solved_in_instead)
        rl_text_add(
            text,
            "\nThat was the last. `roofline solution %s` shows these at work on another workload.\n",
            task->solved_in_instead);
    else if (seen == MOST_HINTS)
        rl_text_add(text, "\nThat was the last. `roofline solution %s` shows ours.\n", task->name);
}

int command_hint(int argc, char **argv) {
    const lesson *task = NULL;
    bool json = false;
    int exit_code = RL_EXIT_OK, seen = 0;
    if (!read_problem_arguments(PROGRAM, help, OR_IN_HAND, argc, argv, &task, &json, &exit_code))
        return exit_code;

    rl_text hints[MOST_HINTS], text = RL_EMPTY_TEXT;
    rl_error error;
    bool readable = read_hints(task, hints, &error);
    if (readable && !reveal_hint(task, &seen, &error)) rl_warn(PROGRAM, &error);
    if (readable) show_hints(task, hints, seen, json, &text);
    for (int i = 0; i < MOST_HINTS; i++) rl_text_free(&hints[i]);
    return readable ? rl_print_result(PROGRAM, &text, RL_EXIT_OK)
                    : rl_report(PROGRAM, &error, RL_EXIT_FAILED);
}
