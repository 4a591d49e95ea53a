// The `roofline` command.
#include "../../common/base/json.h"
#include "../../common/base/program.h"
#include "../../common/base/spelling.h"
#include "../../common/progress.h"
#include "../course/overview.h"
#include "../course/work_folder.h"
#include "commands.h"

#include <string.h>

#define PROGRAM "roofline"

static const struct {
    const char *group; // the heading that starts here, or NULL
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"Measure and explain", "measure", command_measure,
     "measure this machine's roofs, and save them"},
    {NULL, "devices", command_devices, "list the devices that --device knows, or show one"},
    {NULL, "place", command_place,
     "place kernels on a roofline, from counts, a shape, a profile or a trace"},
    {NULL, "plot", command_plot, "draw them, in the terminal or as SVG"},
    {NULL, "report", command_report,
     "write the plot, the ranking and your progress as one HTML page"},
    {NULL, "compare", command_compare,
     "what changed between two traces or profiles, or differs among measurements"},
    {NULL, "explain", command_explain,
     "run a GPU program or a problem on this CPU, and show why it is slow"},
    {NULL, "emulate", command_emulate, "run a GPU program on this CPU, without counting"},
    {"Learn", "lesson", command_lesson, "the idea behind a module, with a kernel to try"},
    {NULL, "plan", command_plan,
     "lay out lessons, drills and problems over the days that you have"},
    {"At the whiteboard", "drill", command_drill,
     "graded questions: --concepts in words, 01 and 02 on paper, 05 on real profiles"},
    {NULL, "mock", command_mock,
     "a timed interview, with a scorecard; --full has a kernel to write"},
    {"The kernel track", "list", command_list,
     "the modules, the problems, and what you have solved"},
    {NULL, "start", command_start, "show a problem, and copy its starter for you to edit"},
    {NULL, "guess", command_guess, "name a starter's bottleneck, or predict a problem's intensity"},
    {NULL, "check", command_check, "judge your answer"},
    {NULL, "watch", command_watch, "check on every save"},
    {NULL, "hint", command_hint, "one more hint"},
    {NULL, "solution", command_solution, "our answer, with its write-up"},
    {NULL, "reset", command_reset, "put the starter back, and keep a backup"},
    {"The VLIW drill", "vliw", command_vliw, "cut the cycles of a program for a simulated machine"},
    {"This machine", "calibrate", command_calibrate, "measure this GPU's speed targets afresh"},
    {NULL, "doctor", command_doctor, "try the toolchain and the driver, and say what to mend"},
};

static void add_help(rl_text *text) {
    rl_text_add(text, "usage: roofline [COMMAND [ARGUMENTS]]\n\n"
                      "With no command it shows your progress, and the next step.\n");
    for (size_t i = 0; i < RL_COUNT(commands); i++) {
        if (commands[i].group) rl_text_add(text, "\n%s\n", commands[i].group);
        rl_text_add(text, "  %-10s %s\n", commands[i].name, commands[i].summary);
    }
    rl_text_add(text, "\nEvery command takes --help, --version and --json.\n");
}

static int refuse_command(const char *typed) {
    rl_name_search search = {typed, NULL, 0};
    rl_error error;
    for (size_t i = 0; i < RL_COUNT(commands); i++) rl_consider_name(&search, commands[i].name);
    if (search.nearest)
        rl_set_error(&error, "there is no command '%.80s': did you mean %s?", typed,
                     search.nearest);
    else
        rl_set_error(&error, "there is no command '%.80s': see --help", typed);
    return rl_report(PROGRAM, &error, RL_EXIT_USAGE);
}

static int show_progress(bool json) {
    rl_records progress;
    rl_text text = RL_EMPTY_TEXT;
    rl_error error;
    int exit_code = rl_progress_read(&progress, &error)
                        ? RL_EXIT_OK
                        : rl_report(PROGRAM, &error, RL_EXIT_FAILED);
    if (json) {
        rl_json_open(&text, NULL, '{');
        overview_to_json(&progress, &text);
        rl_json_open(&text, "commands", '[');
        for (size_t i = 0; i < RL_COUNT(commands); i++)
            rl_json_string(&text, NULL, commands[i].name);
        rl_json_close(&text, ']');
        rl_json_close(&text, '}');
    } else {
        overview_to_text(&progress, &text);
    }
    rl_records_free(&progress);
    return rl_print_result(PROGRAM, &text, exit_code);
}

int main(int argc, char **argv) {
    rl_error news;
    settle_work_folder(&news);
    if (news.message[0]) rl_report(PROGRAM, &news, RL_EXIT_OK);
    for (size_t i = 0; argc > 1 && i < RL_COUNT(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0) return commands[i].run(argc - 1, argv + 1);
    bool wants_help = argc > 1 && strcmp(argv[1], "help") == 0;
    if (argc > 1 && argv[1][0] != '-' && !wants_help) return refuse_command(argv[1]);

    bool json = false;
    rl_text help = RL_EMPTY_TEXT;
    add_help(&help);
    if (wants_help) return rl_print_result(PROGRAM, &help, RL_EXIT_OK);
    const rl_option options[] = {{"--json", &json, NULL}};
    const rl_program program = {PROGRAM, rl_text_string(&help), options, RL_COUNT(options)};
    int exit_code = RL_EXIT_OK;
    bool proceed = rl_parse_arguments(&program, argc, argv, &exit_code);
    rl_text_free(&help);
    return proceed ? show_progress(json) : exit_code;
}
