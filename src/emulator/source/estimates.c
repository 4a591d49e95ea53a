// Tells the timing what a compiler would probably make of the source. Loops are taken to be
// unrolled and their index arithmetic to fold away, which leaves the arithmetic on floats, the
// requests, and whatever runs only once between two barriers.
#include "engine.h"

#include <string.h>

// nvcc and ptxas each unroll a loop four times where they do not know the count, and not at all
// where they do not know the step, as with blockDim.x.
enum { UNROLLED = 4, MOST_LOADS_AT_ONCE = 16 };
// Of a GPU's instructions, for an address: a global one has 64 bits.
#define GLOBAL_ADDRESS_ISSUES 2.5F
#define SHARED_ADDRESS_ISSUES 0.25F
// And for a basic block: in full, and once its invariant part has been moved out of the loop.
enum { BLOCK_ISSUES = 4, REPEATED_BLOCK_ISSUES = 1 };

static struct warp_estimate {
    emu_value loaded, shuffled;
    uint64_t stretch;
    int loads;
    bool has_stored;
} estimates[MOST_WARPS];
bool emu_lane_adds_floats, emu_kernel_is_restricted;
static bool has_read_grid_size;
static uint64_t stretches, phases, first_phase, (*flops_timed)[FLOP_KINDS];

static void await_loads(struct warp_estimate *own, uint32_t line, bool jumps) {
    emu_time_operand(own->loaded);
    emu_time_instruction(line, PIPE_MEMORY, 0x1p-10F, 0);
    emu_time_stretch_end(jumps);
    *own = (struct warp_estimate){.stretch = ++stretches};
}

static struct warp_estimate *running_estimate(void) {
    return &estimates[emu_now.thread / emu_now.limits->wave_size];
}

void emu_estimate_request(emu_site *site, uint32_t line, access_kind kind,
                          const rl_request *request, const emu_access *first) {
    struct warp_estimate *own = running_estimate();
    if (kind == SHARED_STORE || (kind == GLOBAL_STORE && !emu_kernel_is_restricted))
        emu_forget_loads();
    if (kind == GLOBAL_LOAD) {
        const uint64_t address = request->addresses[__builtin_ctzll(request->lanes)];
        const double grid_bytes = (double)emu_now.grid[0] * emu_now.block_shape[0] * request->size;
        site->repeats = site->stretch == own->stretch ? site->repeats + 1 : 1;
        const bool strides_by_grid = site->repeats > 1 && has_read_grid_size &&
                                     emu_now.grid[0] > 1 && emu_now.grid[1] == 1 &&
                                     (double)(address - site->last_address) == grid_bytes;
        if (own->has_stored || (site->repeats > UNROLLED && own->loads >= MOST_LOADS_AT_ONCE) ||
            strides_by_grid)
            await_loads(own, line, true);
        site->last_address = address;
        if (site->stretch != own->stretch) site->repeats = 1;
        site->stretch = own->stretch;
    }
    const request_traits traits = {.is_read_only = emu_kernel_is_restricted,
                                   .is_async = first->manner == ASYNCHRONOUS,
                                   .skips_l1 = first->manner == VOLATILE,
                                   .is_float = emu_lane_adds_floats,
                                   .adds_one = !emu_lane_adds_floats,
                                   .may_be_merged = first->manner == PLAIN &&
                                                    (kind == SHARED_LOAD || kind == GLOBAL_LOAD)};
    if (emu_time_request(line, kind, request, first->array, traits)) {
        emu_time_instruction(line, PIPE_MEMORY, 0, 0);
        return;
    }
    const emu_value result = emu_time_instruction(line, PIPE_MEMORY, !traits.is_async, 0);
    if (kind == GLOBAL_LOAD) own->loaded = result, own->loads++;
    own->has_stored |=
        ((kind == GLOBAL_STORE && !emu_kernel_is_restricted) || kind == GLOBAL_ATOMIC) &&
        own->loaded.load;
    emu_time_instruction(line, PIPE_ANY,
                         kind < SHARED_LOAD ? GLOBAL_ADDRESS_ISSUES : SHARED_ADDRESS_ISSUES, 0);
}

void emu_estimate_block(emu_site *site, uint32_t line, bool is_divergent) {
    const uint64_t warp_bit = LANE_BIT(emu_now.thread / emu_now.limits->wave_size);
    if (site->timed_in_phase != phases) {
        site->timed_warps = 0;
        site->ran_in_earlier_phase = site->timed_in_phase >= first_phase;
    }
    const bool is_first = !(site->timed_warps & warp_bit);
    site->timed_in_phase = phases;
    site->timed_warps |= warp_bit;
    has_read_grid_size |= site->reads_grid_size;
    if (site->steps_by_block) await_loads(running_estimate(), line, true);
    if (site->steps_by_block || (is_first ? !site->ran_in_earlier_phase : is_divergent))
        emu_time_instruction(line, PIPE_ANY, BLOCK_ISSUES, 0);
    else if (is_first)
        emu_time_instruction(line, PIPE_ANY, REPEATED_BLOCK_ISSUES, 0);
    if (site->slow_issues) emu_time_instruction(line, PIPE_FMA, site->slow_issues, 0);
    if (site->slow_fp64_issues) emu_time_instruction(line, PIPE_FP64, site->slow_fp64_issues, 0);
}

void emu_estimate_warp_function(uint32_t line, bool is_product) {
    struct warp_estimate *own = running_estimate();
    const int flops = 2 * EMU_TILE_SIDE * EMU_TILE_SIDE * EMU_TILE_SIDE;
    if (is_product) {
        emu_time_instruction(line, PIPE_TENSOR, 2, flops);
        return;
    }
    if (own->loaded.load) await_loads(own, line, false);
    emu_time_operand(own->shuffled);
    own->shuffled = emu_time_instruction(line, PIPE_SHUFFLE, 1, 0);
}

// FLOPs are counted for the whole block, so each warp is given its share. Nearly all pair up as
// FMAs.
void emu_estimate_phase_end(int warps) {
    static const emu_pipe pipes[] = {
        [FP32_FLOPS] = PIPE_FMA, [FP64_FLOPS] = PIPE_FP64, [FP16_FLOPS] = PIPE_FMA};
    const int lanes = emu_now.limits->wave_size, thread = emu_now.thread;
    for (int own = 0; own < warps; own++) {
        emu_now.thread = own * lanes;
        await_loads(&estimates[own], emu_line, false);
    }
    for (uint32_t line = 0; line < emu_line_count; line++) {
        for (flop_kind kind = 0; kind < VECTOR_FLOP_KINDS; kind++) {
            const uint64_t flops = emu_flops[line][kind] - flops_timed[line][kind];
            flops_timed[line][kind] += flops;
            for (int own = 0; flops && own < warps; own++) {
                emu_now.thread = own * lanes;
                emu_time_instruction(line, pipes[kind], (float)flops / (float)(2 * lanes * warps),
                                     0);
            }
        }
    }
    emu_now.thread = thread;
    phases++;
}

void emu_estimate_block_start(void) {
    if (!flops_timed) flops_timed = emu_zeroed_pages(emu_line_count * sizeof *flops_timed);
    memcpy(flops_timed, emu_flops, emu_line_count * sizeof *flops_timed);
    has_read_grid_size = false;
    first_phase = ++phases;
    for (int i = 0; i < MOST_WARPS; i++)
        estimates[i] = (struct warp_estimate){.stretch = ++stretches};
}
