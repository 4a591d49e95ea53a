// The PTX engine, from the inside. One block runs at a time, and within it one warp, for as long as
// it can. Of a warp's lanes, those that stand earliest in the program run together.
#ifndef PTX_ENGINE_H
#define PTX_ENGINE_H

#include "../../checks/checks.h"
#include "../../events/reports.h"
#include "../../runtime/launch.h"
#include "../decode/decoder.h"

enum { PTX_BARRIERS = 16, PTX_POLLS = 16, PTX_MOST_BARRIER_PLACES = 64 };

// What a warp has under way on Hopper. Groups are numbered from 1.
typedef struct {
    uint32_t product_groups, product_groups_done, product_fences;
    bool has_fenced_since_commit;
    uint32_t bulk_groups[PTX_LANES], bulk_groups_done[PTX_LANES];
    uint32_t last_bulk_group[PTX_LANES], bulk_line; // that has a store in it
    int registers;                                  // from setmaxnreg, or 0
} async_state;

// Each live lane is in one of the four masks, unless it is running.
typedef struct {
    ptx_warp core; // first, since a handler is given only this
    uint32_t ready, gathering, at_barrier, asleep;
    uint32_t next_op[PTX_LANES];
    uint32_t last_access[PTX_LANES]; // 1 + an op, since the last barrier, in a counted block
    uint32_t all;
    int first_thread, rank; // in its cluster: the number of its first thread, and of its block
    char *stacks;
    bool has_arrived; // at the barrier at which all of its lanes wait

    // For a warp function: the lanes that take part, and what each brought.
    uint32_t gathered;
    uint64_t offered[PTX_LANES];

    // In its stretch of straight code.
    int unrolled_turns;
    uint64_t stored_through; // the one pointer of its stores, or 0 for none, or all ones

    bool must_yield;
    uint64_t polls[PTX_POLLS];
    unsigned poll_count;

    uint32_t at_cluster_barrier, through_cluster_barrier; // lanes
    const ptx_op *waits_at;                               // in vain, when it last ran
    uint64_t awaited_mbarrier;
    bool awaits_registers;
    async_state async;
} warp_state;

typedef struct {
    uint32_t arrived, expected; // threads, in whole warps; 0 are expected if all are
    bool has_early_leavers;     // that arrived without waiting
} named_barrier;

typedef struct block_state {
    warp_state *warps;
    int warp_count;
    named_barrier barriers[MOST_CLUSTER_BLOCKS][PTX_BARRIERS];
    uint32_t barriers_passed[PTX_MOST_BARRIER_PLACES];
    int barrier_count;
    bool has_opened_barrier;
    int polls_in_vain;  // of global memory, since the block last changed any
    int rounds_in_vain; // in which warps have only waited for each other
    char *saved_shared; // while it is paused
    uint64_t launch;    // that its registers were prepared for
    bool is_in_use;
    struct block_state *next;
} block_state;

// The ops of one line within a block are counted as one step.
typedef struct {
    float issues; // 0 unless the op starts a step
    step_tally tally;
} op_step;

typedef struct ptx_runs {
    op_step *steps;
    size_t stack_bytes;
    size_t marks_start; // in a warp's file, after its registers: see warpgroups.c
} ptx_runs;

typedef struct {
    ptx_kernel *kernel;
    block_state *block;
    const ptx_op *op;
    uint32_t launch_line, calling_line;
    bool is_counted;
    bool was_merged;                      // the op's load, with an earlier one
    char *shared_windows, *shared_window; // the cluster's first, and the running block's
    uint64_t workspace;                   // of a cooperative launch, or 0
} ptx_position;
extern ptx_position ptx_now;

static inline char *ptx_pointer_to(uint64_t address) {
    return (char *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static inline warp_state *ptx_state_of(ptx_warp *warp) {
    return (warp_state *)warp;
}

// Library code has no line of the user's, and goes to the one that called or launched it.
static inline uint32_t ptx_line_of(const ptx_op *op) {
    return op->line ? op->line : ptx_now.calling_line;
}

static inline uint64_t ptx_extend(uint64_t bits, ptx_type type) {
    const int spare = 64 - ptx_bits_of(type);
    return ptx_is_signed(type) ? (uint64_t)((int64_t)(bits << spare) >> spare)
                               : bits << spare >> spare;
}

// The running warp finds that others have yet to do their part, or does its own.
static inline void ptx_wait_in_vain(ptx_warp *warp, const ptx_op *op) {
    ptx_state_of(warp)->must_yield = true;
    ptx_state_of(warp)->waits_at = op;
    ptx_state_of(warp)->awaited_mbarrier = 0;
    ptx_state_of(warp)->awaits_registers = false;
}

static inline void ptx_note_progress(void) {
    ptx_now.block->rounds_in_vain = 0;
}

// Signals other than mbarriers, which go by their address.
typedef enum { NAMED_BARRIER, CLUSTER_BARRIER, PRODUCT_QUEUE, BULK_QUEUE } ptx_signal_kind;
static inline emu_signal ptx_signal(ptx_signal_kind kind, int index) {
    return (emu_signal)index << 3 | (emu_signal)kind << 1 | 1;
}

// Sets the lanes of a target to `values`, which have its width.
void ptx_put(ptx_warp *warp, ptx_slot target, uint32_t lanes, const void *values);
ptx_handler ptx_do_nothing;

// Each decodes its own instructions, and families.c tries them all.
ptx_family ptx_decode_any, ptx_decode_move, ptx_decode_access, ptx_decode_atomic, ptx_decode_copy,
    ptx_decode_warp_function, ptx_decode_barrier, ptx_decode_mbarrier, ptx_decode_control,
    ptx_decode_cluster, ptx_decode_bulk_copy, ptx_decode_warpgroup;
// Takes any instruction whole, as one that does nothing.
ptx_family ptx_decode_hint;

// scheduler.c
block_end ptx_run_warps(block_state *block);
// A thread has looked for another's signal, and seen this.
void ptx_note_poll(ptx_warp *core, uint64_t seen, bool is_global);

// dependences.c: in a counted block, before an op runs and after. `lanes` of the `group` pass its
// guard.
void ptx_make_room_for_values(const ptx_kernel *kernel, bool has_clusters);
void ptx_time_operands(const warp_state *warp, const ptx_op *op);
void ptx_time_result(warp_state *warp, const ptx_op *op, uint32_t lanes, uint32_t group);

// unrolling.c
void ptx_mark_unrolled_loops(ptx_kernel *kernel);

// warp_functions.c
// Runs the op at once if these are all of the lanes that it waits for.
bool ptx_try_gather(warp_state *warp, const ptx_op *op, uint32_t lanes);
// Frees the waiting lanes whose fellows have all come; if `forced`, reports those that never will.
void ptx_complete_gathers(warp_state *warp, bool forced);

// barriers.c
// For a warp that has no lane left to run.
void ptx_arrive(warp_state *warp);
// Returns whether any has opened since the last call.
bool ptx_open_barriers(block_state *block);

// mbarriers.c
// A copy's bytes arrive at the mbarrier at this generic address.
void ptx_complete_bytes(uint64_t address, uint32_t bytes);
// What it still lacks, as in "2 arrivals and 512 bytes". Returns whether those are bytes alone.
bool ptx_describe_mbarrier(uint64_t address, char *text, size_t size);

// clusters.c
// Of a generic address: which block's shared memory it is in, or -1.
static inline int ptx_rank_at(uint64_t address) {
    const uint64_t rank = (address - (uintptr_t)ptx_now.shared_windows) / PTX_SHARED_WINDOW;
    return rank < MOST_CLUSTER_BLOCKS ? (int)rank : -1;
}
void ptx_check_block_lives(uint64_t address);
bool ptx_open_cluster_barrier(block_state *block);

// bulk_copies.c
void ptx_check_stores_were_awaited(const block_state *block);

// warpgroups.c: in a checked kernel with wgmma, before an op runs.
size_t ptx_bytes_of_marks(size_t register_bytes);
void ptx_watch_sums(warp_state *warp, const ptx_op *op);

// launches.c: the array at an address that wgmma's descriptor has cut short, or NULL.
emu_array *ptx_described_array(uint32_t address, size_t *offset);

// calls.c: each sets the lanes' next op.
void ptx_call_function(warp_state *warp, const ptx_op *op, uint32_t lanes);
void ptx_return(warp_state *state, const ptx_op *op, uint32_t lanes);
// builtins.c: NULL if there is none of that name. They take and return whole longs.
typedef uint64_t ptx_builtin(warp_state *warp, int lane, const uint64_t *arguments);
ptx_builtin *ptx_builtin_named(ptx_name name);

// blocks.c
block_end ptx_run_block(bool is_counted, void **paused);
void ptx_forget_paused_blocks(void);

#endif
