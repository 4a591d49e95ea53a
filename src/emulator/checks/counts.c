// Adds up, for each source line, what the warps of a launch do.
#include "parts.h"

#include "../timing/timing.h"

#include <math.h>
#include <string.h>

typedef struct {
    line_counts counts;
    sample_record samples[SAMPLE_KINDS];
} line_state;

static line_state *lines;
static bool *line_is_used;
static launch_record launch;
static bool counting;
static double block_weight, blocks_covered;
static uint64_t lane_steps;
static step_tally *phase_tallies;

static line_state *state_of(uint32_t line) {
    line_is_used[line] = true;
    return &lines[line];
}

void emu_begin_counting(const launch_record *begun) {
    if (!lines) {
        lines = emu_zeroed_pages(emu_line_count * sizeof *lines);
        line_is_used = emu_zeroed_pages(emu_line_count);
    }
    memset(emu_flops, 0, emu_line_count * sizeof *emu_flops); // the host's arithmetic counts too
    counting = begun != NULL;
    if (begun) launch = *begun;
    blocks_covered = 0;
}

// Where every block runs, FLOPs are simply added up. A sample's are weighted like its other counts.
static void weigh_flops(void) {
    for (uint32_t line = 0; emu_now.is_modelling && line < emu_line_count; line++)
        for (int kind = 0; kind < FLOP_KINDS; kind++) {
            if (!emu_flops[line][kind]) continue;
            state_of(line)->counts.flops_of[kind] += block_weight * (double)emu_flops[line][kind];
            emu_flops[line][kind] = 0;
        }
}

void emu_weigh_block(double weight, bool is_resumed) {
    weigh_flops();
    block_weight = weight;
    if (is_resumed) return;
    blocks_covered += weight * emu_now.cluster_blocks;
    launch.blocks_run += emu_now.cluster_blocks;
    launch.blocks_counted += weight > 0 ? emu_now.cluster_blocks : 0;
}

uint64_t emu_steps_counted(void) {
    return lane_steps;
}

void emu_count_new_bytes(access_kind kind, unsigned bytes) {
    if (bytes && counting) state_of(emu_line)->counts.accesses[kind].new_bytes += bytes;
}

void emu_count_other(uint32_t line, int local_requests, int constant_addresses, int double_lanes) {
    line_counts *counts = &state_of(line)->counts;
    counts->local_requests += block_weight * local_requests;
    counts->constant_requests += constant_addresses ? block_weight : 0;
    counts->constant_addresses += block_weight * constant_addresses;
    counts->double_lanes += block_weight * double_lanes;
}

void emu_count_shared_size(size_t bytes) {
    launch.shared_bytes = bytes;
    if (counting) emu_time_shared_size(bytes);
}

static void keep_if_worst(sample_record *sample, uint32_t kind, rl_access_cost cost,
                          const rl_request *request) {
    if (sample->request.lanes && cost.cost - cost.ideal <= sample->cost.cost - sample->cost.ideal)
        return;
    *sample = (sample_record){kind, cost, *request};
    RL_EACH_LANE (i, request->lanes)
        sample->request.addresses[i] &= ((uint64_t)1 << OFFSET_BITS) - 1;
}

static rl_access_cost cost_of(const rl_request *request, access_kind kind) {
    if (kind == GLOBAL_ATOMIC || kind == SHARED_ATOMIC)
        return (rl_access_cost){rl_worst_collision(request), 1};
    if (kind < SHARED_LOAD) return rl_sectors_of(request);
    return rl_wavefronts_of(request, kind == SHARED_STORE, emu_now.limits->banks);
}

void emu_count_request(uint32_t line, access_kind kind, const rl_request *request) {
    if (block_weight == 0) return;
    line_state *state = state_of(line);
    const rl_access_cost cost = cost_of(request, kind);
    access_counts *counts = &state->counts.accesses[kind];
    const double active = block_weight * __builtin_popcountll(request->lanes);
    state->counts.half_lanes +=
        request->size == 2 && kind != GLOBAL_STORE && kind != SHARED_STORE ? active : 0;
    counts->requests += block_weight;
    counts->lanes += active;
    counts->bytes += active * request->size;
    counts->cost += block_weight * cost.cost;
    counts->ideal += block_weight * cost.ideal;
    const bool wasteful = cost.cost >= 2 * cost.ideal;
    if (wasteful) counts->wasted += block_weight * (cost.cost - cost.ideal);
    if (wasteful || kind == GLOBAL_ATOMIC)
        keep_if_worst(&state->samples[kind], kind, cost, request);
}

void emu_count_step(step_tally *tally, uint32_t line, uint64_t lanes, int width, double issues) {
    if (block_weight == 0) return;
    line_state *state = state_of(line);
    const int active = __builtin_popcountll(lanes);
    lane_steps += (uint64_t)active;
    state->counts.issued += block_weight * issues;
    state->counts.active += block_weight * issues * active / width;

    if (tally->steps++ == 0) {
        *tally = (step_tally){phase_tallies, line, 1, 0, (float)issues, false};
        phase_tallies = tally;
    }
    tally->has_several_lanes |= active > 1;
    tally->idle += (float)(width - active) / (float)width;
    // The most telling example is a warp that is split in half.
    sample_record *sample = &state->samples[SAMPLE_OF_DIVERGENCE];
    int evenness = active < width - active ? active : width - active;
    if (evenness > sample->cost.cost) {
        sample->kind = SAMPLE_OF_DIVERGENCE;
        sample->cost = (rl_access_cost){evenness, width};
        sample->request.lanes = lanes;
    }
}

// Between two barriers, idle lanes that add up to whole warps could have been packed away.
void emu_end_phase(void) {
    for (step_tally *tally = phase_tallies; tally; tally = tally->next) {
        const double avoidable = block_weight * tally->issues * floorf(tally->idle);
        lines[tally->line].counts.avoidable += avoidable;
        lines[tally->line].counts.avoidable_alone += tally->has_several_lanes ? 0 : avoidable;
        tally->steps = 0;
    }
    phase_tallies = NULL;
}

static void scale_counts(line_counts *counts, double scale) {
    const line_counts seen = *counts;
    double *members = (double *)counts;
    for (size_t i = 0; i < sizeof *counts / sizeof(double); i++) members[i] *= scale;
    for (int kind = 0; kind < ACCESS_KINDS; kind++)
        counts->accesses[kind].new_bytes = seen.accesses[kind].new_bytes;
}

// Returns the launch's FLOPs.
static double write_counts(double scale, bool is_kept) {
    double all_flops = 0;
    counting = false;
    emu_time_launch_end(scale, is_kept, &launch);
    if (is_kept) emu_write_record(RECORD_LAUNCH, &launch, sizeof launch);
    for (uint32_t line = 0; line < emu_line_count; line++) {
        line_state *state = &lines[line];
        uint64_t flops = 0;
        for (int kind = 0; kind < FLOP_KINDS; kind++) flops += emu_flops[line][kind];
        if (!line_is_used[line] && !flops && !emu_line_has_times(line)) continue;
        line_record record = {emu_places[line], state->counts};
        scale_counts(&record.counts, scale);
        emu_take_line_times(line, &record.counts, emu_now.is_modelling);
        for (int kind = 0; kind < FLOP_KINDS; kind++)
            record.counts.flops += record.counts.flops_of[kind] += (double)emu_flops[line][kind];
        all_flops += record.counts.flops;
        if (is_kept) emu_write_record(RECORD_LINE, &record, sizeof record);
        for (int kind = 0; is_kept && kind < SAMPLE_KINDS; kind++)
            if (state->samples[kind].request.lanes)
                emu_write_record(RECORD_SAMPLE, &state->samples[kind], sizeof(sample_record));
        memset(state, 0, sizeof *state);
        line_is_used[line] = false;
    }
    return all_flops;
}

// After an early stop, the last block counted stands for some that never ran.
void emu_end_counting(bool finished) {
    if (!counting) return;
    launch.finished = finished;
    write_counts(finished ? 1 : launch.blocks_run / blocks_covered, true);
}

void emu_drop_counts(void) {
    write_counts(1, false);
}

double emu_end_samples(bool finished, bool was_cut_short, double busy_share, double flops_left) {
    const double blocks = (double)launch.grid[0] * launch.grid[1] * launch.grid[2];
    double scale = busy_share * blocks / blocks_covered, flops = 0;
    weigh_flops();
    for (uint32_t line = 0; line < emu_line_count; line++)
        for (int kind = 0; line_is_used[line] && kind < FLOP_KINDS; kind++)
            flops += scale * lines[line].counts.flops_of[kind];
    if (was_cut_short)
        scale *= fmax(emu_work_to_cover_arrays(scale), flops > 0 ? flops_left / flops : 0);
    launch.finished = finished;
    launch.blocks_run = blocks;
    return write_counts(scale, true);
}
