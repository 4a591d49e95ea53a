// roofline compare: two traces, profiles or measurements, or a whole cluster's measurements.
#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/base/number.h"
#include "../../common/base/quantity.h"
#include "../profiles/compare/fleet_view.h"
#include "../profiles/compare/kernel_changes_view.h"
#include "../profiles/compare/measurement_files.h"
#include "../profiles/compare/roof_changes.h"
#include "commands.h"
#include "output_file.h"

#include <stdlib.h>
#include <string.h>

#define PROGRAM "roofline compare"
enum { USUAL_TOP = 15, MOST_TOP = 1 << 30 };

static const char help[] =
    "usage: roofline compare BEFORE AFTER [-o OUT.svg] [--fail-if-slower PERCENT] [--device D]\n"
    "       roofline compare DIR/*.ceilings [--fail-if-slower PERCENT]\n"
    "\n"
    "Says what got faster, slower, appeared or vanished between two PyTorch traces, two profiles, or\n"
    "two measurements (ceilings files, or names that `roofline devices` lists). Given a cluster's\n"
    "measurements, or their folder, shows the spread of each roof and names the outliers.\n"
    "\n"
    "  --fail-if-slower P   exit with 1 if the whole, a kernel that matters or a roof is over P%\n"
    "                       slower; in a cluster, than the median\n"
    "  -o, --out FILE       also draw the changes as arrows on the roofline, in SVG\n"
    "  --device D           the roofs for the kernels; give two for a BEFORE and an AFTER that differ\n"
    "  --top N              how many kernels or outliers to show (default 15)\n"
    "  --precision P, --traffic R, --decimal M   as for `roofline place`\n"
    "  --json               print JSON\n";

typedef struct {
    const char **words; // ended by NULL
    size_t count;
    kernel_arguments kernels;
    const char *plot;
    double limit_percent; // NaN if there is none
    int top;
} request;

typedef struct {
    rl_text shown;    // text, or the members of an open JSON object
    rl_text warnings; // a line each
    rl_chart *chart;
    bool failed;
    rl_error reason;
} outcome;

static bool check_request(const char *limit, const char *top, request *asked, rl_error *error) {
    while (asked->words[asked->count]) asked->count++;
    if (asked->count == 0)
        return RL_FAIL(error, "give two files to compare, or a cluster's: see --help");
    if ((limit &&
         !rl_parse_in_unit("--fail-if-slower", limit, RL_PERCENT, rl_unit_scale("%", RL_PERCENT),
                           &asked->limit_percent, error)) ||
        (top && !rl_parse_whole("--top", top, 1, MOST_TOP, &asked->top, error)))
        return false;
    if (asked->kernels.devices[2])
        return RL_FAIL(error, "give --device once, or once for each file");
    if (!asked->plot) return true;
    if (strcmp(asked->plot, "-") == 0 || rl_is_stdout(asked->plot))
        return RL_FAIL(error, "-o needs a file, since the comparison goes to stdout");
    kernel_arguments each = asked->kernels;
    for (size_t i = 0; i < asked->count; i++) {
        each.words[0] = asked->words[i];
        if (!may_write_to(asked->plot, ".svg", &rl_plot_output, &each, error)) return false;
    }
    return true;
}

static bool read_request(int argc, char **argv, request *asked, int *exit_code) {
    const char *limit = NULL, *top = NULL;
    kernel_arguments *kernels = &asked->kernels;
    const rl_option named[] = {{"--fail-if-slower", NULL, &limit},
                               {"--top", NULL, &top},
                               {"-o", NULL, &asked->plot},
                               {"--out", NULL, &asked->plot},
                               {"--device", NULL, &kernels->devices[0]},
                               {"--device", NULL, &kernels->devices[1]},
                               {"--device", NULL, &kernels->devices[2]},
                               {"--precision", NULL, &kernels->precision},
                               {"--traffic", NULL, &kernels->traffic},
                               {"--decimal", NULL, &kernels->decimal},
                               {"--json", &kernels->json, NULL}};
    rl_error error = {"out of memory"};
    rl_option *options = calloc(RL_COUNT(named) + (size_t)argc, sizeof *options);
    asked->words = (const char **)calloc((size_t)argc + 1, sizeof *asked->words);
    bool parsed = false, sound = options && asked->words;
    if (sound) {
        memcpy(options, named, sizeof named);
        for (int i = 0; i < argc; i++)
            options[RL_COUNT(named) + (size_t)i].value = &asked->words[i];
        const rl_program program = {PROGRAM, help, options, RL_COUNT(named) + (size_t)argc};
        parsed = rl_parse_arguments(&program, argc, argv, exit_code);
        sound = !parsed || check_request(limit, top, asked, &error);
    }
    free(options);
    if (!sound) *exit_code = rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    return parsed && sound;
}

static void start_json(const request *asked, const char *kind, outcome *result) {
    if (!asked->kernels.json) return;
    rl_json_open(&result->shown, NULL, '{');
    rl_json_string(&result->shown, "kind", kind);
}

static bool compare_fleet(const request *asked, const measurements *loaded, outcome *result,
                          rl_error *error) {
    fleet all = {0};
    if (asked->plot) return RL_FAIL(error, "-o draws a before and an after, not a cluster");
    if (loaded->count == 1 && !loaded->from_folder && loaded->at->device.site.ranks == 0)
        return RL_FAIL(error, "give a second measurement to compare %s with", loaded->at->file);
    const bool surveyed =
        survey_fleet(loaded->at, loaded->count, &all) || RL_FAIL(error, "out of memory");
    if (surveyed) {
        start_json(asked, "cluster", result);
        if (asked->kernels.json)
            fleet_to_json(&all, &result->shown);
        else
            fleet_to_text(&all, (size_t)asked->top, &result->shown);
        rl_text_add(&result->warnings, "%s", rl_text_string(&all.warnings));
        result->failed = !isnan(asked->limit_percent) &&
                         fleet_is_slower(&all, asked->limit_percent, &result->reason);
    }
    free_fleet(&all);
    return surveyed;
}

static bool compare_roofs(const request *asked, const fleet_member pair[2], outcome *result,
                          rl_error *error) {
    start_json(asked, "measurements", result);
    (asked->kernels.json ? roof_changes_to_json : roof_changes_to_text)(pair, &result->shown);
    list_roof_warnings(pair, &result->warnings);
    result->failed = !isnan(asked->limit_percent) &&
                     roofs_are_slower(pair, asked->limit_percent, &result->reason);
    if (asked->plot) result->chart = roof_changes_chart(pair, error);
    return !asked->plot || result->chart;
}

static bool compare_measurements(const request *asked, outcome *result, rl_error *error) {
    const kernel_arguments *kernels = &asked->kernels;
    if (kernels->devices[0] || kernels->precision || kernels->traffic || kernels->decimal)
        return RL_FAIL(
            error,
            "--device, --precision, --traffic and --decimal are for kernels, and these are measurements");
    measurements loaded;
    const bool compared = load_measurements(asked->words, asked->count, &loaded, error) &&
                          (is_fleet(&loaded) ? compare_fleet(asked, &loaded, result, error)
                                             : compare_roofs(asked, loaded.at, result, error));
    free_measurements(&loaded);
    return compared;
}

static bool load_run(const request *asked, int side, kernel_set *loaded, compared_run *run,
                     rl_error *error) {
    kernel_arguments typed = asked->kernels;
    typed.words[0] = asked->words[side];
    typed.devices[0] = typed.devices[side && typed.devices[1]];
    typed.devices[1] = NULL;
    typed.roofs_are_optional = true;
    if (!load_kernels(PROGRAM, &typed, loaded, error)) return false;
    const trace *traced = loaded->trace;
    *run = traced ? (compared_run){typed.words[0], &loaded->ranked, &traced->time, traced->steps,
                                   &traced->events}
                  : (compared_run){.file = typed.words[0], .ranked = &loaded->ranked};
    return true;
}

// One that both files get is given once, and without their names.
static void add_file_warnings(const kernel_set loaded[2], rl_text *warnings) {
    for (int side = 0; side < 2; side++) {
        const char *others = rl_text_string(&loaded[!side].warnings);
        for (const char *line = rl_text_string(&loaded[side].warnings); *line;) {
            const size_t length = strcspn(line, "\n") + (strchr(line, '\n') != NULL);
            const bool is_shared = memmem(others, strlen(others), line, length) != NULL;
            if (!is_shared) rl_text_add_printable(warnings, loaded[side].file);
            if (!is_shared || side == 0)
                rl_text_add(warnings, "%s%.*s", is_shared ? "" : ": ", (int)length, line);
            line += length;
        }
    }
}

static bool compare_kernels(const request *asked, outcome *result, rl_error *error) {
    static kernel_set loaded[2];
    compared_run runs[2];
    kernel_changes found = {0};
    if (asked->count != 2)
        return RL_FAIL(error,
                       "give two traces or profiles, a before and an after, not %zu: see --help",
                       asked->count);
    bool compared = load_run(asked, 0, &loaded[0], &runs[0], error) &&
                    load_run(asked, 1, &loaded[1], &runs[1], error) &&
                    find_kernel_changes(runs, &found, error);
    if (compared) {
        start_json(asked, "kernels", result);
        if (asked->kernels.json)
            kernel_changes_to_json(&found, &result->shown);
        else
            kernel_changes_to_text(&found, (size_t)asked->top, &result->shown);
        add_file_warnings(loaded, &result->warnings);
        rl_text_add(&result->warnings, "%s", rl_text_string(&found.warnings));
        result->failed = !isnan(asked->limit_percent) &&
                         kernels_are_slower(&found, asked->limit_percent, &result->reason);
        if (asked->plot) result->chart = kernel_changes_chart(&found, (size_t)asked->top, error);
        compared = !asked->plot || result->chart;
    }
    free_kernel_changes(&found);
    free_kernels(&loaded[0]);
    free_kernels(&loaded[1]);
    return compared;
}

static int finish(const request *asked, outcome *result) {
    const bool json = asked->kernels.json;
    rl_text *shown = &result->shown;
    rl_error message;
    char *rest = NULL;
    const bool saved = !result->chart || rl_chart_save(result->chart, asked->plot, &message);
    if (!saved) rl_report(PROGRAM, &message, RL_EXIT_FAILED);
    if (json) rl_json_open(shown, "warnings", '[');
    for (char *line = result->warnings.data ? strtok_r(result->warnings.data, "\n", &rest) : NULL;
         line; line = strtok_r(NULL, "\n", &rest)) {
        rl_set_error(&message, "%s", line);
        rl_warn(PROGRAM, &message);
        if (json) rl_json_string(shown, NULL, message.message);
    }
    if (json) {
        rl_json_close(shown, ']');
        rl_json_string(shown, "output", saved ? asked->plot : NULL);
        rl_json_bool(shown, "failed", result->failed);
        rl_json_string(shown, "reason", result->failed ? result->reason.message : NULL);
        rl_json_close(shown, '}');
    } else if (asked->plot && saved) {
        rl_text_add(shown, "\n");
        rl_text_add_row(shown, "plot", "%s", asked->plot);
    }
    const int exit_code = rl_print_result(PROGRAM, shown, saved ? RL_EXIT_OK : RL_EXIT_FAILED);
    if (!result->failed) return exit_code;
    rl_set_error(&message, "failed, with --fail-if-slower %g: %s", asked->limit_percent,
                 result->reason.message);
    return rl_report(PROGRAM, &message, RL_EXIT_FAILED);
}

int command_compare(int argc, char **argv) {
    request asked = {.limit_percent = NAN, .top = USUAL_TOP};
    outcome result = {0};
    int exit_code = RL_EXIT_OK;
    if (read_request(argc, argv, &asked, &exit_code)) {
        rl_error error;
        const bool of_devices = names_measurements(asked.words[0]) ||
                                (asked.count > 1 && names_measurements(asked.words[1]));
        exit_code = (of_devices ? compare_measurements : compare_kernels)(&asked, &result, &error)
                        ? finish(&asked, &result)
                        : rl_report(PROGRAM, &error, RL_EXIT_USAGE);
    }
    free((void *)asked.words);
    rl_text_free(&result.shown);
    rl_text_free(&result.warnings);
    rl_chart_free(result.chart);
    return exit_code;
}
