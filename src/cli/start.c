// roofline start: a copy of a starter to work on, and its statement.
#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../../common/progress.h"
#include "../course/chapter_view.h"
#include "../course/pages.h"
#include "../course/workspace.h"
#include "commands.h"
#include "problem_arguments.h"

#define PROGRAM "roofline start"

static const char help[] =
    "usage: roofline start [NAME] [--json]\n"
    "\n"
    "Shows a problem's statement, and copies its starter to the work folder (work/, or\n"
    "$ROOFLINE_WORK). A file that is there already is never overwritten. The default is the next\n"
    "unsolved problem.\n";

static void point_to_chapter(const lesson *task, rl_text *text) {
    rl_records progress;
    rl_error unreadable; // which `check` reports
    if (task->module >= CHAPTER_COUNT || !rl_progress_read(&progress, &unreadable)) return;
    if (is_worth_reading(&progress, chapter_at(task->module)))
        rl_text_add_row(text, "lesson", "`roofline lesson %d` teaches this module%s", task->module,
                        is_worth_reading(&progress, chapter_at(0))
                            ? ", and `roofline lesson 0` the basics"
                            : "");
    rl_records_free(&progress);
}

int command_start(int argc, char **argv) {
    const lesson *task = NULL;
    bool json = false, existed = false;
    int exit_code = RL_EXIT_OK;
    if (!read_problem_arguments(PROGRAM, help, OR_NEXT, argc, argv, &task, &json, &exit_code))
        return exit_code;
    if (task->kind == &chapters && !json) return show_chapter(PROGRAM, task, false);

    char path[RL_PATH_SIZE];
    rl_text statement = RL_EMPTY_TEXT, text = RL_EMPTY_TEXT;
    rl_error error;
    if (!start_work(task, &existed, &error) || !work_file(task, path, &error) ||
        !read_statement(task, &statement, &error)) {
        rl_text_free(&statement);
        return rl_report(PROGRAM, &error, RL_EXIT_FAILED);
    }
    if (json) {
        rl_json_open(&text, NULL, '{');
        rl_json_string(&text, "name", task->name);
        rl_json_string(&text, "file", path);
        rl_json_bool(&text, "created", !existed);
        rl_json_string(&text, "statement", rl_text_string(&statement));
        rl_json_close(&text, '}');
    } else {
        page_to_text(task, "exercises", rl_text_string(&statement), &text);
        rl_text_add(&text, "\n");
        point_to_chapter(task, &text);
        rl_text_add(&text, "your file   : ");
        rl_text_add_printable(&text, rl_short_path(path));
        rl_text_add(&text, "%s\n",
                    existed ? " (as you left it; `roofline reset` starts afresh)" : "");
        if (task->before_guessing)
            rl_text_add(&text, "next        : %s `roofline guess %s`\n", task->before_guessing,
                        task->name);
        rl_text_add(&text, "%-12s: edit it; `roofline watch %s` checks each save\n",
                    task->before_guessing ? "then" : "next", task->name);
    }
    rl_text_free(&statement);
    return rl_print_result(PROGRAM, &text, RL_EXIT_OK);
}
