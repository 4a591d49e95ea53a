// Atomics on one line of L2 take turns, so the hottest line sets a floor of its own. A few lines
// also keep only a part of L2 busy.
#include "parts.h"

#include <math.h>
#include <string.h>

enum { KNOWN_LINES = 4096, BLOCKS_OF_A_COMMON_LINE = 8 };

static struct hot_line {
    uint64_t line, last_block;
    double ns, weighted_ns, weighted_l2_ns;
    uint32_t blocks, source_line;
} known[KNOWN_LINES];
static bool is_used;
// Atomics that go through their array in the order of the blocks, as with a sum for each row.
static struct {
    double all, in_order, in_order_ns; // weighted
    uint32_t source_line;
} sweep;
#define NEARLY_ALL 0.9

void emu_begin_atomics(void) {
    if (is_used) memset(known, 0, sizeof known);
    is_used = false;
    sweep.all = sweep.in_order = sweep.in_order_ns = 0;
}

// The blocks that run at one time then meet on a small part of the array, however large it is, and
// only that part's sectors work side by side.
static void note_sweep(const warp_step *step, line_use use) {
    const double size = (double)step->array->size,
                 blocks = emu_timing.blocks / emu_now.cluster_blocks;
    const double apart = (double)emu_offset_of(use) / size - (double)emu_now.block / blocks;
    const double sectors_at_once =
        fmax(1, size / RL_SECTOR_BYTES * emu_timing.resident_blocks / blocks);
    sweep.all += emu_timing.weight;
    if (fabs(apart) > 1 - NEARLY_ALL) return;
    sweep.in_order += emu_timing.weight;
    sweep.in_order_ns += emu_timing.weight * (1 + use.collisions) *
                         __builtin_popcount(use.sectors) * CONSTANT(SAME_ADDRESS_NS) /
                         sectors_at_once;
    sweep.source_line = step->line;
}

void emu_note_atomic(const warp_step *step, line_use use, double l2_ns) {
    note_sweep(step, use);
    struct hot_line *found = &known[((uint64_t)use.line * 0x9e3779b97f4a7c15U >> 40) % KNOWN_LINES];
    if (found->line != use.line && found->blocks > 1) return;
    if (found->line != use.line) *found = (struct hot_line){.line = use.line};
    const double sector_ns =
        fmax(0, CONSTANT(SAME_LINE_NS) - CONSTANT(SAME_ADDRESS_NS)) / (LINE_SECTORS - 1);
    const double ns = (1 + use.collisions) * CONSTANT(SAME_ADDRESS_NS) +
                      (__builtin_popcount(use.sectors) - 1) * sector_ns;
    found->blocks += found->last_block != emu_now.blocks_run;
    found->last_block = emu_now.blocks_run;
    found->ns += ns;
    found->weighted_ns += emu_timing.weight * ns;
    found->weighted_l2_ns += emu_timing.weight * l2_ns;
    found->source_line = step->line;
    is_used = true;
}

// The blocks that were not counted use a line too only if most of those that were did.
void emu_charge_hottest_line(double scale, double blocks_counted) {
    const double least_blocks = fmax(2, fmin(0.6 * blocks_counted, BLOCKS_OF_A_COMMON_LINE));
    double most_ns = 0, l2_ns = 0, squares = 0, in_turn_ns = 0;
    uint32_t line = 0;
    for (const struct hot_line *each = known; is_used && each < known + KNOWN_LINES; each++) {
        const bool is_common =
            each->blocks >= least_blocks || (emu_timing.was_cut_short && each->ns > 1e4);
        const double ns = is_common ? scale * each->weighted_ns : each->ns;
        in_turn_ns += is_common ? ns : 0;
        l2_ns += is_common ? each->weighted_l2_ns : 0;
        squares += is_common ? each->weighted_l2_ns * each->weighted_l2_ns : 0;
        if (ns > most_ns) most_ns = ns, line = each->source_line;
    }
    if (l2_ns > 0) {
        const double lines = l2_ns * l2_ns / squares; // as many, evenly used, would be as hot
        const double slowdown = rl_curve_at(&emu_costs.atomics, INFINITY) /
                                rl_curve_at(&emu_costs.atomics, lines * LINE_BYTES);
        most_ns = fmax(most_ns, fmin(in_turn_ns, scale * l2_ns * slowdown));
    }
    if (sweep.in_order > NEARLY_ALL * sweep.all && scale * sweep.in_order_ns > most_ns)
        most_ns = scale * sweep.in_order_ns, line = sweep.source_line;
    // The part of L2 that holds those lines must still serve its share of the loads and stores.
    if (most_ns > 0)
        emu_line_times[line].busy_ns[ATOMIC_BUSY] +=
            most_ns + fmin(most_ns, scale * emu_timing.plain_l2_ns);
}
