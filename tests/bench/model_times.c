// Usage: model_times PROBLEM FILE    prints its modelled ms on an H100 and on an H200
//        model_times --compare [SVG]
// The second reads lines of PROBLEM VARIANT MEASURED_MS MODELLED_MS SET, and adds each one's share
// of its target, by the card and by the model.
#include "../../common/chart.h"
#include "../../src/judge/modelled_check.h"
#include "../../src/judge/spec/catalog.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 400, MEASURED = 0, MODELLED = 1 };

static struct row {
    char problem[64], variant[64], set[16];
    double ms[2];
} rows[MOST_ROWS];
static int row_count;

static bool print_times(const char *name, const char *source, rl_error *error) {
    static const char *const devices[] = {"h100-sxm", "h200-sxm"};
    static emulated_target target;
    static modelled_run model;
    const problem *task = NULL;
    scratch work;
    if (!find_problem(name, &task, error) || !open_scratch(&work, error)) return false;
    bool is_chosen = true;
    for (size_t i = 0; is_chosen && i < RL_COUNT(devices); i++) {
        is_chosen =
            choose_target(devices[i], NULL, &target, error) && choose_engine(NULL, &target, error);
        if (is_chosen && bottleneck_is_unseen(task, &target)) { // so `check` gives no time
            puts("unseen-bottleneck");
            break;
        }
        if (is_chosen) model_file(task, source, &target, &work, devices[i], &model);
        printf("%.4g%s", model.time.ms, i + 1 < RL_COUNT(devices) ? " " : "\n");
    }
    close_scratch(&work);
    return is_chosen;
}

static double ms_of_file(const problem *task, const char *file, int column) {
    for (const struct row *each = rows; each < rows + row_count; each++)
        if (strcmp(each->problem, task->name) == 0 && strlen(each->variant) == strcspn(file, ".") &&
            strncmp(each->variant, file, strlen(each->variant)) == 0)
            return each->ms[column];
    return NAN;
}

static double share_of_target(const problem *task, const struct row *answer, int column) {
    const double baseline_ms =
        ms_of_file(task, task->kind == SLOW_ROUND ? STARTER_FILE : SOLUTION_FILE, column);
    const gains gained = {
        baseline_ms / ms_of_file(task, task->pass_mark ? task->pass_mark : SOLUTION_FILE, column),
        NAN};
    return baseline_ms / answer->ms[column] / target_speedup(task, gained);
}

static void add_diagonal(rl_chart *chart, double factor, const char *label) {
    rl_chart_line *line = &chart->lines[chart->line_count++];
    *line = (rl_chart_line){.points = {{0.03, 0.03 * factor}, {300, 300 * factor}},
                            .count = 2,
                            .colour = RL_INK,
                            .faint = factor != 1};
    rl_format(line->label, sizeof line->label, "%s", label);
}

static bool plot(const char *path, rl_error *error) {
    static rl_chart chart = {.title = "Modelled against measured time",
                             .x_title = "measured, ms",
                             .y_title = "modelled, ms",
                             .least = {0.01, 0.01},
                             .most = {400, 600},
                             .keys = {{RL_KEY_MARK, 1, 1, "written after the model"},
                                      {RL_KEY_MARK, 0, 0, "known while it was made"}},
                             .key_count = 2};
    add_diagonal(&chart, 1.5, "1.5 times");
    add_diagonal(&chart, 1, "equal");
    add_diagonal(&chart, 1 / 1.5, "two thirds");
    for (const struct row *each = rows; each < rows + row_count; each++) {
        const int style = strcmp(each->set, "unseen") == 0;
        rl_chart_mark *mark = &chart.marks[chart.mark_count++];
        *mark = (rl_chart_mark){.at = {each->ms[MEASURED], each->ms[MODELLED]},
                                .ceiling = NAN,
                                .colour = style,
                                .shape = style};
        rl_text_add(&mark->details, "%s, %s", each->problem, each->variant);
    }
    return rl_chart_save(&chart, path, error);
}

static bool compare(const char *svg_path, rl_error *error) {
    char measured[32], modelled[32];
    for (struct row *next = rows;
         row_count < MOST_ROWS && scanf("%63s %63s %31s %31s %15s", next->problem, next->variant,
                                        measured, modelled, next->set) == 5;
         next++) {
        next->ms[MEASURED] = strtod(measured, NULL);
        next->ms[MODELLED] = strtod(modelled, NULL);
        row_count++;
    }
    for (const struct row *each = rows; each < rows + row_count; each++) {
        const problem *task = NULL;
        if (!find_problem(each->problem, &task, error)) return false;
        printf("%s %s %g %g %s %.3f %.3f\n", each->problem, each->variant, each->ms[MEASURED],
               each->ms[MODELLED], each->set, share_of_target(task, each, MEASURED),
               share_of_target(task, each, MODELLED));
    }
    return !svg_path || plot(svg_path, error);
}

int main(int argc, char **argv) {
    rl_error error = {"see the top of model_times.c for its arguments"};
    const bool compares = argc > 1 && strcmp(argv[1], "--compare") == 0;
    if (compares ? compare(argv[2], &error) : argc == 3 && print_times(argv[1], argv[2], &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "model_times: %s\n", error.message);
    return EXIT_FAILURE;
}
