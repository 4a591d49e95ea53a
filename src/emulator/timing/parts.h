// What the files of timing/ offer each other. Warps run one after another, so each one's steps are
// kept until the next barrier, and then replayed side by side, as an SM would run them.
#ifndef EMU_TIMING_PARTS_H
#define EMU_TIMING_PARTS_H

#include "../events/reports.h"
#include "timing.h"

enum { LINE_BYTES = 128, LINE_SECTORS = 4, SCHEDULERS = 4, MOST_IN_FLIGHT = 256 };
#define CONSTANT(name) emu_costs.constants[RL_##name]

// A request's part in one line of the caches.
typedef struct {
    uint64_t line : 52, sectors : 4, partial_sectors : 3, collisions : 5; // the last less 1
} line_use;

static inline size_t emu_offset_of(line_use use) {
    return (uint64_t)use.line * LINE_BYTES & (((uint64_t)1 << OFFSET_BITS) - 1);
}

typedef enum {
    STEP_LOAD,
    STEP_STORE,
    STEP_ATOMIC,
    STEP_WAIT,   // for the loads up to `needs`
    STEP_COMMIT, // of the asynchronous loads so far
    STEP_AWAIT,  // of all but the `needs` latest groups
    STEP_PASS,
    STEP_ARRIVE,  // at the meeting `needs`; if it `is_async`, once the warp's copies have landed
    STEP_MEET,    // waits until all have
    STEP_PRODUCT, // takes the matrix cores for `follows` picoseconds, and the warp goes on
    STEP_COMMIT_PRODUCTS,
    STEP_AWAIT_PRODUCTS
} step_kind;

typedef struct {
    uint8_t kind, use_count;
    bool is_async, is_bulk, skips_l1, is_random;
    uint16_t bytes;
    uint32_t line, first_use;
    uint32_t needs, follows; // the load that it needs, and one up to which it needs them all
    uint32_t work;           // emu_timing.work at the time
    float ns; // of an access, from the start of its stretch; else what the warp has done since the
              // last
    emu_array *array; // NULL for local memory
} warp_step;

typedef struct {
    warp_step *steps;
    size_t count, room;

    // Recording.
    uint32_t loads, awaited, needed, stores_need, stretch;
    float issue_ns, free_ns, critical_ns, unrecorded_ns;

    // Replaying.
    size_t replayed;
    uint32_t async_line, replayed_loads, replayed_awaited, yielded_for, groups, product_groups;
    double clock_ns, async_ns, group_ns[8], products_ns, product_group_ns[8];
    // These need no clearing between blocks.
    double loaded_ns[MOST_IN_FLIGHT], all_loaded_ns[MOST_IN_FLIGHT];
    uint32_t load_lines[MOST_IN_FLIGHT];
} warp_timeline;

// One phase of a signal.
typedef struct {
    double ns;
    uint32_t line;   // of the copy that came last, or 0
    uint32_t absent; // arrivals that were recorded, and have not been replayed
} meeting;

typedef struct {
    double weight;        // of the block in hand
    int warps, registers; // of a block and of a thread
    double blocks_a_unit; // that are resident at once
    double blocks, resident_blocks, l1_lines;
    uint32_t work;      // the instructions timed so far
    double plain_l2_ns; // weighted: for loads and stores
    bool was_cut_short;
    bool has_published; // the block in hand
    double polls;       // its loads of what other blocks signal, weighted
    bool has_signals;   // blocks may take their work from each other, not from their index
    warp_timeline timelines[MOST_CLUSTER_WARPS];
    line_use *uses;
    size_t use_count, use_room;
    meeting *meetings; // of the block in hand, from 1
    uint32_t meeting_count, meeting_room;
    // With signals or products, warps are replayed in the order of their clocks.
    bool is_event_driven, has_barriers, is_in_block;
    double matrix_free_ns[MOST_CLUSTER_BLOCKS][SCHEDULERS];
    double phase_waits;              // for DRAM, of its average warp
    double phase_ns[UNIT_RESOURCES]; // of the block, since the last barrier
} timing_state;
extern timing_state emu_timing;

// totals.c
typedef struct {
    double busy_ns[RESOURCES], waits, new_bytes[GLOBAL_KINDS];
    bool is_used;
} line_times;
extern line_times *emu_line_times;

static inline void emu_charge(uint32_t line, resource what, double ns) {
    emu_line_times[line].is_used = true;
    emu_line_times[line].busy_ns[what] += emu_timing.weight * ns;
    if (what < UNIT_RESOURCES) emu_timing.phase_ns[what] += ns;
}

static inline warp_timeline *emu_running_timeline(void) {
    return &emu_timing.timelines[emu_now.thread >> (emu_now.limits->wave_size == 32 ? 5 : 6)];
}

// chains.c
warp_step *emu_add_step(warp_timeline *warp, step_kind kind, uint32_t line);
void emu_end_stretch(warp_timeline *warp);
// A step that comes after all that the warp has done so far.
warp_step *emu_add_step_in_turn(step_kind kind, uint32_t needs);
// For the instruction in hand: it is a load, or takes so long, or keeps the warp so long.
void emu_chain_access(warp_timeline *warp, warp_step *step, int words, bool is_read_only);
void emu_chain_delay(double latency_ns, double issue_ns);

// merges.c: the passes that a load adds to those it is merged with, or a negative number.
int emu_merge_load(access_kind kind, const rl_request *request, int *width);

// signals.c
void emu_forget_meetings(void);

// replay.c
void emu_replay_steps(void);

// caches.c
void emu_clear_caches(void);
// Charges the levels below L1, and returns the latency.
double emu_pass_through_caches(const warp_step *step);
// The share of what the block stored in local memory that L2 has no room for.
void emu_charge_local_overflow(void);

// dram.c
void emu_begin_dram(void);
// Whether a block's first use of this line finds it in L2.
bool emu_note_first_use(const warp_step *step, line_use use, int sectors);
void emu_note_stored_bytes(const warp_step *step);
void emu_note_dram_refetch(uint32_t line, bool is_store, double sectors);
bool emu_loads_were_prefetched(void);
// Returns the mix of reads and writes.
double emu_charge_dram(double scale);

// atomics.c
void emu_begin_atomics(void);
void emu_note_atomic(const warp_step *step, line_use use, double l2_ns);
void emu_charge_hottest_line(double scale, double blocks_counted);

#endif
