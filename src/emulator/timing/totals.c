// From the phases between barriers to a block's time, and from the counted blocks to the launch's.
#include "parts.h"

#include <math.h>
#include <string.h>

// Where no compiler has said: what lets an SM hold all the threads that it can.
enum { USUAL_REGISTERS = 32 };

timing_state emu_timing;
line_times *emu_line_times;
static double phase_start_ns, blocks_counted, weighted_block_ns, longest_block_ns;
static dram_waits weighted_waits;
static bool any_has_published, any_has_polled;
// By blocks that others wait for in turn. One that only listens holds up no other.
static double chained_polls;

void emu_time_launch(const launch_record *record, int registers) {
    timing_state *state = &emu_timing;
    const int lanes = emu_now.limits->wave_size,
              threads = (int)(record->block[0] * record->block[1] * record->block[2]);
    if (!emu_line_times) emu_line_times = emu_zeroed_pages(emu_line_count * sizeof *emu_line_times);
    state->warps = (threads + lanes - 1) / lanes;
    state->registers = registers ? registers : USUAL_REGISTERS;
    state->blocks = (double)record->grid[0] * record->grid[1] * record->grid[2];
    state->work = 0;
    state->plain_l2_ns = state->phase_waits = 0;
    weighted_waits = (dram_waits){0, 0, 0};
    state->has_barriers = any_has_published = any_has_polled = false;
    state->has_signals = state->was_cut_short = state->is_in_block = false;
    blocks_counted = chained_polls = weighted_block_ns = longest_block_ns = 0;
    emu_time_shared_size(record->shared_bytes);
    emu_begin_dram();
    emu_begin_atomics();
}

void emu_time_shared_size(size_t bytes) {
    timing_state *state = &emu_timing;
    const rl_gpu_limits *limits = emu_now.limits;
    const int room =
        rl_occupancy_of(limits, state->warps * limits->wave_size, bytes, state->registers).blocks;
    const double each = fmax(1, fmin(room, ceil(state->blocks / emu_costs.units)));
    const double carved = limits->banks == RL_BANKS_NVIDIA
                              ? room * (double)(bytes + (size_t)limits->reserved_shared)
                              : limits->shared_kib * 1024.0;
    state->blocks_a_unit = each;
    state->resident_blocks = fmin(state->blocks, each * emu_costs.units) / emu_now.cluster_blocks;
    state->l1_lines =
        fmax(1, (emu_costs.l1_bytes - carved) / each / LINE_BYTES) * emu_now.cluster_blocks;
}

void emu_time_block(double weight, bool is_resumed) {
    emu_timing.weight = weight;
    emu_timing.is_in_block = weight > 0;
    if (!emu_timing.is_in_block) return;
    for (warp_timeline *warp = emu_timing.timelines;
         warp < emu_timing.timelines + emu_running_warps(); warp++) {
        const warp_timeline fresh = {
            .steps = warp->steps, .room = warp->room, .stretch = warp->stretch + 1};
        memcpy(warp, &fresh, offsetof(warp_timeline, loaded_ns));
    }
    memset(emu_timing.phase_ns, 0, sizeof emu_timing.phase_ns);
    emu_timing.use_count = 0;
    emu_timing.has_published = false;
    emu_timing.polls = phase_start_ns = 0;
    blocks_counted += is_resumed ? 0 : emu_now.cluster_blocks;
    emu_forget_meetings();
    emu_clear_caches();
    emu_forget_loads();
}

// A phase lasts as long as its slowest warp, and as the unit that the block keeps busiest. The
// warps of a block that was cut short have not all had their turn, so their mean stands for them.
static void end_phase(bool is_whole) {
    timing_state *state = &emu_timing;
    warp_timeline *const end = state->timelines + emu_running_warps();
    double chain_ns = 0, busy_ns = 0;
    for (warp_timeline *warp = state->timelines; warp < end; warp++) emu_end_stretch(warp);
    emu_replay_steps();
    for (warp_timeline *warp = state->timelines; warp < end; warp++) {
        const double own_ns = warp->clock_ns + warp->unrecorded_ns - phase_start_ns;
        if (!is_whole)
            chain_ns += own_ns / emu_running_warps();
        else if (own_ns > chain_ns) // with fmax, gcc 12 crashes here for AArch64
            chain_ns = own_ns;
    }
    for (resource unit = 0; unit < UNIT_RESOURCES; unit++)
        busy_ns = fmax(busy_ns, state->phase_ns[unit] / emu_now.cluster_blocks);
    // Products have taken turns at the matrix cores in the replay, so the chain includes that.
    const bool has_products = state->matrix_free_ns[0][0] > phase_start_ns;
    phase_start_ns += has_products ? fmax(chain_ns, busy_ns)
                                   : emu_combine_limits(chain_ns, busy_ns, emu_costs.knee);
    memset(state->phase_ns, 0, sizeof state->phase_ns);
    // Over many waits, a warp's good and bad luck mostly cancel.
    const double blocks = state->weight * emu_now.cluster_blocks;
    weighted_waits.of_a_warp += blocks * state->phase_waits;
    weighted_waits.for_the_slowest += blocks * fmin(state->phase_waits, sqrt(state->phase_waits));
    state->phase_waits = 0;
}

bool emu_signals_are_unread(void) {
    return any_has_published && !any_has_polled;
}

void emu_time_barrier(void) {
    if (!emu_timing.is_in_block) return;
    emu_timing.has_barriers = true;
    end_phase(true);
    // Warps pass it one after another.
    const double warp_ns = emu_costs.units / CONSTANT(BARRIER_RATE);
    const int usual_warps = RL_USUAL_BLOCK_THREADS / emu_now.limits->wave_size;
    phase_start_ns += CONSTANT(BARRIER_NS) + (emu_timing.warps - usual_warps) * warp_ns;
    for (int i = 0; i < emu_running_warps(); i++) {
        emu_timing.timelines[i].clock_ns = phase_start_ns;
        emu_timing.timelines[i].unrecorded_ns = 0;
    }
    emu_forget_loads();
}

void emu_time_block_end(bool is_whole) {
    if (!emu_timing.is_in_block) return;
    emu_timing.is_in_block = false;
    emu_timing.was_cut_short |= !is_whole;
    end_phase(is_whole);
    emu_charge_local_overflow();
    any_has_published |= emu_timing.has_published;
    any_has_polled |= emu_timing.polls > 0;
    if (emu_timing.has_published) chained_polls += emu_timing.polls;
    weighted_block_ns += emu_timing.weight * emu_now.cluster_blocks * phase_start_ns;
    longest_block_ns = fmax(longest_block_ns, phase_start_ns);
}

void emu_time_launch_end(double scale, bool is_kept, launch_record *record) {
    for (uint32_t line = 0; scale != 1 && line < emu_line_count; line++) {
        for (resource what = 0; emu_line_times[line].is_used && what < RESOURCES; what++)
            emu_line_times[line].busy_ns[what] *= scale;
        emu_line_times[line].waits *= scale;
    }
    if (!is_kept) return;
    record->waits = (dram_waits){weighted_waits.of_a_warp * scale / emu_timing.blocks,
                                 weighted_waits.for_the_slowest * scale / emu_timing.blocks,
                                 emu_charge_dram(scale)};
    emu_charge_hottest_line(scale, blocks_counted);
    record->has_barriers = emu_timing.has_barriers;
    record->blocks_wait =
        scale * chained_polls >= emu_timing.blocks / 2 && !emu_loads_were_prefetched();
    record->block_ns = weighted_block_ns * scale / emu_timing.blocks;
    record->longest_block_ns =
        fmax(emu_timing.was_cut_short ? 0 : longest_block_ns, record->block_ns);
}

bool emu_line_has_times(uint32_t line) {
    return emu_line_times[line].is_used;
}

void emu_take_line_times(uint32_t line, line_counts *counts, bool sets_new_bytes) {
    line_times *times = &emu_line_times[line];
    memcpy(counts->busy_ns, times->busy_ns, sizeof counts->busy_ns);
    counts->waits = times->waits;
    for (int kind = GLOBAL_LOAD; sets_new_bytes && kind <= GLOBAL_ATOMIC; kind++)
        counts->accesses[kind].new_bytes = times->new_bytes[kind];
    *times = (line_times){.is_used = false};
}
