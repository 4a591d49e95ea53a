// The source engine, from the inside.
//
// One block runs at a time, with a fiber for each thread. A block runs either free, each thread
// going on until it must wait, or in step, the lanes of a warp moving together through every basic
// block and memory access. Only a checked build can run in step, and only then are requests
// counted.
#ifndef EMU_ENGINE_H
#define EMU_ENGINE_H

#include "../checks/checks.h"
#include "../events/reports.h"
#include "../runtime/launch.h"
#include "../timing/timing.h"
#include "abi.h"
#include "fiber.h"

// A place in the program at which lanes are brought into step. translate/instrument.c lays these
// out.
struct emu_site {
    uint32_t size; // of an access, or 0 if it is passed; a basic block's count of instructions
    union {
        struct {
            uint16_t is_store, is_volatile;
        };
        struct {
            // A basic block's: for division and functions, and whether it reads gridDim, and adds
            // blockDim to something.
            uint16_t slow_issues, slow_fp64_issues : 14, reads_grid_size : 1, steps_by_block : 1;
        };
    };
    const void *order; // lanes at a lower order go first
    const char *symbol;
    // The engine's own, zero at first.
    emu_array *last_array;
    step_tally tally;
    uintptr_t gap_start, gap_size; // host memory that the host last used here
    uint64_t gap_known_at;
    uint64_t stretch, timed_in_phase, timed_warps, last_address; // estimates.c
    int repeats;
    bool ran_in_earlier_phase;
};

enum { MOST_PATH_DEPTH = 48, POLLED_ADDRESSES = 4 };

typedef struct {
    fiber context;
    uint32_t index, thread_index[3];
    void *base_frame;

    // Where it waits: the position in each function of its call stack, innermost first.
    int depth;
    const void *path[MOST_PATH_DEPTH];
    emu_site *site;
    uint32_t line;
    const void *last_access_at; // in the kernel's own body, since the last barrier; or NULL

    emu_access access; // that it is about to make, if that has an array
    bool is_copying;   // its stores to shared memory are asynchronous

    // The warp function that it waits in.
    emu_warp_operation operation;
    uint64_t mask, value, result;
    int other_lane, width, source_line;

    int tries_in_vain;
    const void *polled[POLLED_ADDRESSES];
} lane;

// The outermost function is the one that calls the kernel's body.
static inline const void *place_in_kernel(const lane *thread) {
    return thread->path[thread->depth > 1 ? thread->depth - 2 : 0];
}

// Each lane is in one of the masks, unless it is running or queued to run.
typedef struct {
    lane *lanes;
    uint64_t all, ready, at_step, at_masked, at_unmasked, at_barrier, asleep, done;
} warp;

// Read by the program itself.
extern char emu_watching, emu_stepping; // its accesses are reported; and in step

// scheduler.c
extern lane *emu_lane; // NULL on the host
extern bool emu_block_is_counted;
extern uintptr_t emu_stacks_start, emu_stacks_size;
extern uint64_t emu_tries_in_vain; // by the whole block, since it last wrote anything
void emu_set_kernel(void (*body)(void *), const void *arguments, size_t bytes);
block_end emu_run_block(bool in_step, void **paused);
// Waits until the running lane's warp is in step here. `frame` is that of the hook that was called.
void emu_step(emu_site *site, void **frame);

// conversions.c: what the next conversion to an integer will give, and what it should.
typedef struct {
    uint64_t native, wanted;
} pending_conversion;
extern pending_conversion emu_conversion;

// steps.c
void emu_count_warp_step(const warp *within, uint64_t lanes);

// estimates.c: in a counted block, for the warp of emu_now.thread.
extern bool emu_kernel_is_restricted; // so its loads may pass its stores
extern bool emu_lane_adds_floats;     // in the latest atomic
void emu_estimate_block_start(void);
void emu_estimate_request(emu_site *site, uint32_t line, access_kind kind,
                          const rl_request *request, const emu_access *first);
void emu_estimate_block(emu_site *site, uint32_t line, bool is_divergent);
void emu_estimate_warp_function(uint32_t line, bool is_product);
void emu_estimate_phase_end(int warps);

// warp_functions.c and tiles.c
void emu_resolve_warp_function(warp *within, uint64_t lanes);
void emu_multiply_tiles(warp *within, uint64_t lanes);

#endif
