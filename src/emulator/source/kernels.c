// From a program's call of a kernel to the runtime's launch, and what a kernel finds around it.
#include "engine.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <unwind.h>

enum { MOST_DYNAMIC_SHARED = 256 << 10 };

_Alignas(128) char emu_dynamic_shared[MOST_DYNAMIC_SHARED + 2 * EMU_SHARED_MARGIN];
int warpSize;
extern uint32_t threadIdx[3], blockIdx[3], blockDim[3], gridDim[3];

static struct {
    emu_launchable kernel;
    void (*body)(void *);
    char arguments[EMU_MOST_ARGUMENT_BYTES];
} deferred;
static atomic_flag deferring = ATOMIC_FLAG_INIT;

static emu_array *add_shared(const volatile void *start, size_t bytes, const char *name) {
    return emu_add_array((emu_array){.start = (char *)start,
                                     .size = bytes,
                                     .margin = EMU_SHARED_MARGIN,
                                     .space = SPACE_SHARED,
                                     .name = name});
}

int emu_start_engine(const char *arch, int units, int wave_size) {
    if (warpSize) return 0;
    warpSize = wave_size;
    emu_start(arch, units, wave_size);
    // Reads of these are instrumented like any other.
    const uint32_t *const indexes[] = {threadIdx, blockIdx, blockDim, gridDim};
    for (size_t i = 0; i < RL_COUNT(indexes); i++)
        emu_declare_variable(indexes[i], sizeof threadIdx, "a built-in index", true, true);
    emu_declare_variable(&warpSize, sizeof warpSize, "warpSize", true, true);
    emu_dynamic_shared_array =
        add_shared(emu_dynamic_shared + EMU_SHARED_MARGIN, 0, "dynamic shared memory");
    emu_watching = (char)emu_now.is_checked;
    return 0;
}

int emu_declare_shared(void **handle, const volatile void *start, size_t bytes, const char *name) {
    if (!*handle) *handle = add_shared(start, bytes, name);
    if (emu_lane) emu_use_shared(*handle);
    return 0;
}

void emu_defer_kernel(const emu_kernel *kernel, const void *arguments, size_t bytes,
                      emu_site *site) {
    if (atomic_flag_test_and_set(&deferring))
        emu_unsupported(
            "a launch from a kernel or a second host thread, or a call without <<<>>>,");
    deferred.kernel = (emu_launchable){_Unwind_FindEnclosingFunction(__builtin_return_address(0)),
                                       site ? site->symbol : NULL,
                                       emu_line,
                                       kernel->most_threads,
                                       deferred.arguments,
                                       bytes,
                                       emu_run_block,
                                       0,
                                       0,
                                       {0, 0, 0}};
    deferred.body = kernel->body;
    emu_kernel_is_restricted = kernel->is_restricted;
    memcpy(deferred.arguments, arguments, bytes);
}

void emu_launch(const unsigned grid[3], const unsigned block[3], size_t shared_bytes,
                emu_stream *stream) {
    if (!deferred.body) return; // `c ? a<<<>>>() : b<<<>>>()` gets here twice
    emu_set_kernel(deferred.body, deferred.arguments, deferred.kernel.argument_bytes);
    emu_run_launch(&deferred.kernel, grid, block, shared_bytes, stream);
    emu_take_back_kernel();
}

int emu_take_back_kernel(void) {
    deferred.body = NULL;
    atomic_flag_clear(&deferring);
    return deferred.kernel.most_threads;
}

uint32_t emu_get_line(void) {
    return emu_line;
}

void emu_set_line(uint32_t line) {
    emu_line = line;
}

static uint64_t without_lowest(uint64_t lanes, unsigned count) {
    while (count--) lanes &= lanes - 1;
    return lanes;
}

int emu_lane_of_rank(uint64_t lanes, unsigned rank) {
    return __builtin_ctzll(without_lowest(lanes, rank));
}

uint64_t emu_lanes_of_ranks(uint64_t lanes, unsigned first, unsigned count) {
    return without_lowest(lanes, first) & ~without_lowest(lanes, first + count);
}

long long emu_clock(void) {
    static long long ticks;
    return ticks += 16;
}

double emu_rsqrt(double x) {
    return 1 / sqrt(x);
}

float emu_rsqrtf(float x) {
    return (float)emu_rsqrt(x);
}
