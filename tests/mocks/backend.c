// A make-believe H100 whose clock is arithmetic, for testing measure_ceilings without a GPU.
// $MOCK_FAULT names what goes wrong with the faster of its two fp64 probes.
// There are $MOCK_GPUS of them, or one, and the one numbered $MOCK_HOT_GPU is throttled by heat.
#include "../../common/probes/backend.h"

#include <stdlib.h>
#include <string.h>

static bool has_fault(const probe *self, const char *fault) {
    const char *chosen = getenv("MOCK_FAULT");
    return self->blocks && chosen && strcmp(chosen, fault) == 0;
}

static double waited_so_far_ms;
static bool is_hot;
static rl_roof last_roof;

static int whole_variable(const char *name, int otherwise) {
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : otherwise;
}

static double waited_ms(void) {
    return waited_so_far_ms;
}

// A shared card slows both of the fp64 probes.
static void disturb(double *ms) {
    static int runs;
    const char *fault = getenv("MOCK_FAULT");
    if (!fault) return;
    const bool noisy =
        strcmp(fault, "noisy") == 0 || (strcmp(fault, "noisy-at-first") == 0 && runs < 200);
    // Not every other run, which could always meet the same one of the scaling check's pair.
    if (noisy && ++runs % 3 == 0) *ms *= 3;
    if (strcmp(fault, "preempted") == 0) waited_so_far_ms += *ms;
    if (strcmp(fault, "preempted") == 0 || strcmp(fault, "halved") == 0) *ms *= 2;
}

// A probe's size is its rate, and its `blocks` marks the faulty one. It halves after 1 s of load.
static bool run(const probe *self, int repeats, double *ms, rl_error *error) {
    static double loaded_ms[RL_ROOF_COUNT + 1];
    last_roof = self->roof;
    *ms =
        self->work * repeats / ((double)self->size * 1e6) * (loaded_ms[self->roof] > 1000 ? 2 : 1);
    if (is_hot && self->roof >= RL_FP32) *ms *= 1980.0 / 1485;
    if (self->roof == RL_FP64)
        disturb(ms);
    else
        loaded_ms[self->roof] += *ms;
    if (has_fault(self, "zero-time") || has_fault(self, "launch")) *ms = 0;
    if (has_fault(self, "removed-loop")) *ms = 0.005;
    if (has_fault(self, "capped-loop") && *ms > 3) *ms = 3;
    return !has_fault(self, "launch") || RL_FAIL(error, "too many resources requested for launch");
}

static bool verify(const probe *self, bool *right, rl_error *error) {
    (void)error;
    *right = !has_fault(self, "wrong-result");
    return true;
}

static probe *add(backend *opened, rl_roof roof, size_t rate) {
    static const probe_steps steps = {NULL, run, verify};
    probe *added = add_probe(&opened->probes, roof, &steps, NULL, 1e8);
    added->size = rate;
    rl_format(added->method, sizeof added->method, "shape %zu", rate);
    return added;
}

// Its `blocks` marks one with pinned memory.
static bool run_transfer(const probe *self, int repeats, double *ms, rl_error *error) {
    static int runs;
    *ms = self->work * repeats / ((double)self->size * 1e6);
    if (has_fault(self, "noisy-link") && ++runs % 4 < 2) *ms *= 3;
    return !has_fault(self, "no-pinning") || RL_FAIL(error, "the host's memory cannot be pinned");
}

static void add_transfers(backend *opened) {
    static const probe_steps steps = {NULL, run_transfer, NULL};
    static const size_t rates[RL_TRANSFER_COUNT] = {55, 52, 14, 11};
    for (int i = 0; i < RL_TRANSFER_COUNT; i++) {
        probe *added = add_probe(&opened->transfers, RL_COPY, &steps, NULL, 32 * RL_MIB);
        added->size = rates[i];
        added->blocks = i <= RL_TO_HOST_PINNED;
        rl_format(added->method, sizeof added->method, "copies");
    }
}

bool backend_count_gpus(int *count, rl_error *error) {
    *count = whole_variable("MOCK_GPUS", 1);
    return *count > 0 || RL_FAIL(error, "no NVIDIA GPU is visible");
}

bool backend_pci_address(int gpu, char *address, size_t size) {
    return rl_format(address, size, "0000:%02X:00.0", 0x1b + 0x10 * gpu);
}

bool backend_open(backend *opened, int gpu, int *exit_code, rl_error *error) {
    (void)exit_code;
    is_hot = (gpu < 0 ? 0 : gpu) == whole_variable("MOCK_HOT_GPU", -1);
    rl_device *device = &opened->device;
    rl_device_init(device);
    rl_format(device->name, sizeof device->name, "NVIDIA H100 80GB HBM3");
    rl_format(device->arch, sizeof device->arch, "sm_90");
    device->units = 132;
    opened->waited_ms = waited_ms;
    device->cache_bytes = 50 * RL_MIB;
    add(opened, RL_COPY, 2000);
    add(opened, RL_COPY, 3000);
    add(opened, RL_COPY, 2500);
    add(opened, RL_FP32, 66000);
    add(opened, RL_FP64, 30000);
    add(opened, RL_FP64, 33000)->blocks = 1;
    add(opened, RL_BF16_MATRIX, 638000);
    add_transfers(opened);
    const char *free_mib = getenv("MOCK_FREE_MIB");
    return size_pool(device, free_mib ? rl_strtod(free_mib, NULL) * RL_MIB : 70 * RL_GIB,
                     &opened->pool, error);
}

bool backend_read_sensors(const backend *opened, rl_sensor_reading *reading) {
    (void)opened;
    const bool on_matrix_cores = last_roof == RL_BF16_MATRIX;
    *reading = (rl_sensor_reading){on_matrix_cores ? 1755 : 1980,
                                   2619,
                                   500,
                                   60,
                                   true,
                                   on_matrix_cores ? RL_THROTTLED_BY_POWER : 0};
    if (is_hot) *reading = (rl_sensor_reading){1485, 2619, 430, 88, true, RL_THROTTLED_BY_HEAT};
    return true;
}

void backend_close(backend *opened) {
    (void)opened;
}
