#include "gpu_check.h"

#include "../../common/base/files.h"
#include "../../common/base/program.h"
#include "../../common/base/tool_output.h"
#include "../../common/ceilings_file.h"
#include "../../common/datasheet.h"
#include "../../common/device_view.h"
#include "../../common/devices.h"
#include "calibration.h"
#include "emulated_check.h"
#include "ladder.h"
#include "sanitizer.h"
#include "spec/catalog.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MEASURE_LIMIT_S = 120 };
enum { BASELINE, OWN, TOP_RUNG, BUILDS };

static void measure_roofs(const gpu_kit *kit, const char *command_name, const scratch *work) {
    char inside[64], program[RL_PATH_SIZE], log[RL_PATH_SIZE];
    command measure = {.count = 0};
    rl_error unbuilt;
    pid_t child = 0;
    int lock = -1;
    rl_format(inside, sizeof inside, "%s/measure_ceilings.exe", kit->backend);
    if (!rl_kit_path(inside, program, &unbuilt) || !rl_path_exists(program)) return;
    fprintf(stderr, "%s: measuring this card's roofs, once ...\n", command_name);
    scratch_path(work, "measure.log", log);
    add_words(&measure, program, "--quick", NULL);
    wait_for_the_gpu(&lock);
    if (start_process(&measure, log, true, &child, &unbuilt))
        wait_for_process(child, MEASURE_LIMIT_S);
    if (lock >= 0) close(lock);
}

// The card's own measurement, else its datasheet, else no roofs at all.
static void find_roofs(const gpu_kit *kit, const char *command_name, const scratch *work,
                       rl_device *card) {
    char path[RL_PATH_SIZE];
    rl_error damage;
    rl_device sheet;
    bool has_state = rl_saved_path(card, path, &damage);
    if (has_state && !rl_path_exists(path)) measure_roofs(kit, command_name, work);
    if (has_state && rl_path_exists(path)) {
        const bool loaded = rl_ceilings_load(path, card, &damage);
        if (!loaded || rl_warns_of_unsteady_roofs(card, &damage)) rl_warn(command_name, &damage);
        if (loaded) return;
    }
    if (!rl_datasheet_for(card, &sheet)) return;
    memcpy(card->roofs, sheet.roofs, sizeof card->roofs);
    card->origin = RL_DATASHEET;
}

typedef struct {
    calibration known;
    bool found, readable;
    rl_error damage;
    calibration_builds builds;
} gains_search;

// Called while the learner's file compiles, so that a first check waits for one compiler's time.
static bool look_for_gains(const gpu_kit *kit, const scratch *work, const verdict *result,
                           gains_search *search, rl_error *error) {
    search->readable = load_calibration(result->task, &result->device, &search->known,
                                        &search->found, &search->damage);
    return search->found || build_for_calibration(kit, result->task, work, &search->builds, error);
}

static bool settle_gains(const gpu_kit *kit, const char *command_name, const scratch *work,
                         gains_search *search, verdict *result, rl_error *error) {
    if (!search->found) {
        fprintf(stderr, "%s: calibrating %s on this card, once ...\n", command_name,
                result->task->name);
        if (!measure_calibration(kit, result->task, work, &search->builds, &search->known, error))
            return false;
        if (!search->readable ||
            !save_calibration(result->task, &result->device, &search->known, &search->damage))
            rl_warn(command_name, &search->damage);
    }
    result->calibrated = search->known.gained;
    return true;
}

// Two builds take turns in one process, which has the GPU to itself.
static bool run_pair(const gpu_kit *kit, runner *run, const gpu_build pair[2], rl_error *error) {
    judge_job *job = run->job;
    int lock = -1;
    job->entrant_count = 2;
    for (int i = 0; i < 2; i++) memcpy(job->libraries[i], pair[i].library, RL_PATH_SIZE);
    wait_for_the_gpu(&lock);
    const bool started = start_runner(run, NULL, kit->runner, error);
    if (started) finish_runner(run);
    if (lock >= 0) close(lock);
    return started;
}

static bool run_beside_baseline(const gpu_kit *kit, const gpu_options *options, const scratch *work,
                                const gpu_build *builds, verdict *result, rl_error *error) {
    runner run;
    if (!prepare_runner(result->task, RUN_CASES | RUN_COUNTED | RUN_CORNERS | RUN_TIMED,
                        options->time_limit_s, work, "check", &run, error))
        return false;
    judge_job *job = run.job;
    bool ran = run_pair(kit, &run, &builds[BASELINE], error);
    if (ran && job->found.kind[0] && job->entrant == 0 &&
        strcmp(job->found.kind, MACHINE_FAULT) != 0)
        ran = RL_FAIL(error, "the kit's own baseline failed on this card: %s",
                      job->found.why.message);
    if (ran) {
        take_fault(job, result);
        add_logged_output(run.log, &result->printed);
        result->baseline = job->timings[0];
        result->own = job->timings[1];
    }
    unmap_job(job);
    return ran;
}

// In a process of its own, and after the verdict's times, since nothing depends on it.
static void time_beside_top_rung(const gpu_kit *kit, const gpu_options *options,
                                 const scratch *work, gpu_build *builds, verdict *result) {
    runner run;
    rl_error ignored;
    if (!finish_kit_build(&builds[TOP_RUNG], result->task, work, &ignored) ||
        !prepare_runner(result->task, RUN_TIMED, options->time_limit_s, work, "top", &run,
                        &ignored))
        return;
    judge_job *job = run.job;
    job->is_known_right = true;
    if (run_pair(kit, &run, &builds[OWN], &ignored) && job->finished && !job->found.kind[0])
        result->share_of_top_rung = job->timings[1].ms / job->timings[0].ms;
    unmap_job(job);
}

// The emulator runs while the compilers do, and is done before anything is timed. What the GPU's
// own tools find comes first.
static bool find_mistakes(const gpu_kit *kit, const gpu_options *options, const scratch *work,
                          gpu_build *build, verdict *result, rl_error *error) {
    verdict emulated = *result;
    check_in_emulator(&(emulator_options){.time_limit_s = options->time_limit_s}, work, &emulated);
    const bool built =
        finish_gpu_build(build, result->task, work, &result->found, &result->details);
    const bool ran =
        !built || !options->sanitize ||
        run_sanitizers(kit, build->library, options->time_limit_s, work, result, error);
    emulated.sanitized = result->sanitized;
    if (ran && !result->found.kind[0])
        *result = emulated;
    else
        free_verdict(&emulated);
    return ran;
}

static bool start_on_top_rung(const gpu_kit *kit, const scratch *work, const verdict *result,
                              gpu_build *build, rl_error *error) {
    char path[RL_PATH_SIZE];
    const char *file = top_rung_for(result->task, &result->target);
    return !file || (solution_path(result->task, file, path, error) &&
                     start_gpu_build(kit, result->task, path, work, "top_rung", build, error));
}

static bool check_with(const gpu_kit *kit, const gpu_options *options, const scratch *work,
                       gpu_build *builds, verdict *result, rl_error *error) {
    const problem *task = result->task;
    const bool is_slow_round = task->kind == SLOW_ROUND;
    char baseline[RL_PATH_SIZE];
    gains_search search;
    if (!(is_slow_round ? exercise_path(task, STARTER_FILE, baseline, error)
                        : solution_path(task, SOLUTION_FILE, baseline, error)) ||
        !start_gpu_build(kit, task, result->source, work, "entry", &builds[OWN], error) ||
        !start_gpu_build(kit, task, baseline, work, "baseline", &builds[BASELINE], error) ||
        !identify_gpu(kit, work, &result->device, error) ||
        !target_like(&result->device, &result->target, error) ||
        !choose_engine(NULL, &result->target, error) ||
        (is_slow_round && !look_for_gains(kit, work, result, &search, error)) ||
        !start_on_top_rung(kit, work, result, &builds[TOP_RUNG], error) ||
        !find_mistakes(kit, options, work, &builds[OWN], result, error))
        return false;
    if (result->found.kind[0]) return true;
    if (!finish_kit_build(&builds[BASELINE], task, work, error)) return false;
    find_roofs(kit, options->command, work, &result->device);
    if (!run_beside_baseline(kit, options, work, builds, result, error)) return false;
    if (result->found.kind[0]) return true;
    if (top_rung_for(task, &result->target))
        time_beside_top_rung(kit, options, work, builds, result);
    return !is_slow_round || settle_gains(kit, options->command, work, &search, result, error);
}

void check_on_gpu(const gpu_kit *kit, const gpu_options *options, const scratch *work,
                  verdict *result) {
    gpu_build builds[BUILDS] = {{.compiler = 0}, {.compiler = 0}, {.compiler = 0}};
    rl_error error;
    result->on_gpu = true;
    if (!check_with(kit, options, work, builds, result, &error))
        set_fault(&result->found, MACHINE_FAULT, "%s", error.message);
    for (size_t i = 0; i < RL_COUNT(builds); i++) abandon_gpu_build(&builds[i]);
}
