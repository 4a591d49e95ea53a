#include "result_view.h"

#include "../../common/base/figures.h"
#include "../../common/base/files.h"
#include "../../common/base/json.h"
#include "../../common/device_view.h"
#include "../../common/devices.h"

#include <math.h>

static void add_next_exercise(const rl_device *device, int gpu, rl_text *text) {
    const char *exercise =
        rl_device_is_cpu(device) ? "04_place_on_your_cpu.exe" : "03_place_your_kernel.exe";
    char makefile[RL_PATH_SIZE];
    rl_error no_kit;
    if (!rl_kit_path("exercises/Makefile", makefile, &no_kit) || !rl_path_exists(makefile)) {
        rl_text_add(text, "roofline"); // an installed kit, which lacks these two exercises
        return;
    }
    rl_text_add(text, "cd exercises && make %s && ./%s %.*f", exercise, exercise,
                device->roofs[RL_FP32].rate < 1000, device->roofs[RL_FP32].rate);
    if (gpu > 0) rl_text_add(text, " --gpu %d", gpu);
}

// May add nothing.
static void add_next_command(const measure_result *result, rl_text *text) {
    if (result->in_job) {
        rl_text_add(text, "roofline compare ");
        rl_text_add_shell_word(text, result->in_job->folder);
        rl_text_add(text, "/*" RL_CEILINGS_SUFFIX);
    } else if (!isnan(result->device->roofs[RL_FP32].rate)) {
        add_next_exercise(result->device, result->gpu, text);
    }
}

static void add_rank_line(const measure_result *result, rl_text *text) {
    const rl_ceiling *roofs = result->device->roofs;
    rl_text_add_printable(text, result->path[0] ? result->path : "not saved");
    rl_text_add(text, ": copy %s GB/s, fp32 %s GFLOP/s%s%s\n", rl_figure(roofs[RL_COPY].rate).text,
                rl_figure(roofs[RL_FP32].rate).text, result->complete ? "" : ", INCOMPLETE",
                result->steady ? "" : ", UNSTEADY");
}

static void add_key(const rl_device *device, rl_text *text) {
    rl_text_add(text, "\n\n");
    rl_text_add_row(
        text, "bandwidth",
        "copy, read, write and triad (two reads and a write) go through main memory. l2 is the second-level cache, and shared is a GPU's shared memory.");
    rl_text_add_row(
        text, "compute",
        "fp32 is float, fp64 double, and the others are narrower. A matrix row is for a GPU's matrix (tensor) cores. A dash means not measured.");
    rl_text_add_row(
        text, "columns",
        "spread is the noise in a figure, and datasheet its share of the vendor's. A kernel with fewer FLOPs a byte than the ridge is memory-bound. method is the fastest %s",
        rl_device_is_cpu(device)
            ? "loop: its vector instructions, the places (streams) that a thread works through at once, stores that skip the caches (streaming), and independent sums (chains)."
            : "of the kernels that were tried.");
}

void result_to_text(const measure_result *result, rl_text *text) {
    rl_text next = RL_EMPTY_TEXT;
    add_next_command(result, &next);
    if (result->in_job && result->in_job->ranks > 1) {
        add_rank_line(result, text);
        if (result->in_job->rank == 0)
            rl_text_add(text, "next, when every rank is done: %s\n", rl_text_string(&next));
    } else {
        rl_device_table(result->device, text);
        clock_log_to_text(result->clocks, text);
        rl_text_add(text, "arrays      : %.0f MiB of random data\nsaved       : ",
                    (double)result->array_bytes / RL_MIB);
        rl_text_add_printable(text, result->path[0] ? result->path : "no");
        add_key(result->device, text);
        if (next.data) rl_text_add(text, "\nnext: %s\n", next.data);
    }
    rl_text_free(&next);
}

void result_to_json(const measure_result *result, rl_text *json) {
    rl_text next = RL_EMPTY_TEXT;
    add_next_command(result, &next);
    rl_json_open(json, NULL, '{');
    rl_device_to_json(result->device, json);
    clock_log_to_json(result->clocks, json);
    rl_json_bool(json, "steady", result->steady);
    rl_json_number(json, "array_bytes", (double)result->array_bytes);
    rl_json_string(json, "saved", result->path[0] ? result->path : NULL);
    rl_json_string(json, "next", next.data);
    rl_json_close(json, '}');
    rl_text_free(&next);
}
