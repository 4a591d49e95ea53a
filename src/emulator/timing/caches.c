// The caches, as one block sees them. It has its share of L1 and of L2, since the other resident
// blocks are taken to do as it does. A line is still there if the block has brought in less than
// that share since it last used it.
#include "parts.h"

#include <math.h>

enum { KNOWN_LINES = 1 << 18, NEIGHBOURS = 16 };

static struct known_line {
    uint64_t line;
    uint32_t block, l1_stamp, l2_stamp;
    uint8_t in_l1, in_l2, is_dirty; // a bit for each sector
} * known;
static uint32_t block, l1_lines_brought, l2_sectors_brought;
static double local_sectors;
static uint32_t local_line;

void emu_clear_caches(void) {
    if (!known) known = emu_zeroed_pages(KNOWN_LINES * sizeof *known);
    block++;
    local_sectors = 0;
}

static struct known_line *look_up(uint64_t line) {
    const uint64_t group = line / NEIGHBOURS * 0x9e3779b97f4a7c15U >> 40;
    struct known_line *found = &known[(group * NEIGHBOURS + line % NEIGHBOURS) % KNOWN_LINES];
    if (found->line != line || found->block != block)
        *found = (struct known_line){.line = line, .block = block};
    return found;
}

// Returns the sectors that were not there.
static unsigned visit_l1(struct known_line *found, unsigned sectors) {
    if (l1_lines_brought - found->l1_stamp >= emu_timing.l1_lines) found->in_l1 = 0;
    const unsigned missed = sectors & ~found->in_l1;
    l1_lines_brought += !found->in_l1;
    found->l1_stamp = l1_lines_brought;
    found->in_l1 |= sectors;
    return missed;
}

// Returns whether they were all there.
static bool visit_l2(const warp_step *step, struct known_line *found, line_use use) {
    const bool is_store = step->kind != STEP_LOAD;
    const double pushed_bytes =
        (l2_sectors_brought - found->l2_stamp) * emu_timing.resident_blocks * RL_SECTOR_BYTES;
    const bool is_gone = pushed_bytes > emu_costs.l2_bytes &&
                         !(step->array && (double)step->array->size < emu_costs.l2_bytes);
    const unsigned seen = is_store ? found->is_dirty : found->in_l2;
    const int fresh = __builtin_popcount(use.sectors & ~seen),
              lost = is_gone ? __builtin_popcount(use.sectors & seen) : 0;
    l2_sectors_brought += (uint32_t)(__builtin_popcount(use.sectors & ~found->in_l2) + lost);
    found->l2_stamp = l2_sectors_brought;
    // DRAM is read two sectors at a time.
    const unsigned came_along = (found->in_l2 & 5) << 1 | (found->in_l2 & 10) >> 1;
    const bool was_fetched = !is_gone && !(use.sectors & ~found->in_l2 & ~came_along);
    found->in_l2 |= use.sectors;
    found->is_dirty |= is_store ? use.sectors : 0;
    if (lost) emu_note_dram_refetch(step->line, is_store, lost);
    if (fresh && !step->array && is_store) local_sectors += fresh, local_line = step->line;
    const bool is_there = !fresh || !step->array || emu_note_first_use(step, use, fresh);
    return (is_there || was_fetched) && !lost;
}

// Neighbouring SMs that ask for a line at the same moment share the answer. Blocks keep so well in
// step if each has an SM to itself or the copy engine feeds it, and a tile has about half of its
// operands in common with the next.
static double load_rate(const warp_step *step) {
    const bool is_in_step = step->is_bulk || emu_timing.blocks_a_unit == 1;
    return is_in_step ? (CONSTANT(L2_LOAD_RATE) + CONSTANT(L2_PAIRED_LOAD_RATE)) / 2
                      : CONSTANT(L2_LOAD_RATE);
}

// Each line is a request of its own, which costs as much as a few sectors.
static double l2_ns_of(const warp_step *step, line_use use) {
    const double sectors = __builtin_popcount(use.sectors);
    if (step->kind == STEP_LOAD)
        return fmax(sectors / load_rate(step), 1 / CONSTANT(L2_SCATTERED_LOAD_RATE));
    if (step->kind == STEP_ATOMIC)
        return (1 + use.collisions) *
               fmax(sectors / CONSTANT(L2_ATOMIC_RATE), 1 / CONSTANT(L2_SCATTERED_ATOMIC_RATE));
    const double partial = use.partial_sectors;
    return fmax((sectors - partial) / CONSTANT(L2_STORE_RATE) +
                    partial / CONSTANT(L2_PARTIAL_STORE_RATE),
                partial ? 1 / CONSTANT(L2_SCATTERED_STORE_RATE) : 0);
}

double emu_pass_through_caches(const warp_step *step) {
    double latency_ns = CONSTANT(L1_NS), l2_ns = 0, sectors = 0;
    for (int i = 0; i < step->use_count; i++) {
        line_use use = emu_timing.uses[step->first_use + (uint32_t)i];
        struct known_line *found = look_up(use.line);
        const unsigned missed = step->skips_l1 ? use.sectors : visit_l1(found, use.sectors);
        if (step->kind == STEP_LOAD) use.sectors = missed; // a store goes through
        if (!use.sectors) continue;
        if (step->kind == STEP_ATOMIC) emu_note_atomic(step, use, l2_ns_of(step, use));
        latency_ns =
            fmax(latency_ns, visit_l2(step, found, use) ? CONSTANT(L2_NS) : CONSTANT(DRAM_NS));
        l2_ns += l2_ns_of(step, use);
        sectors += __builtin_popcount(use.sectors);
    }
    if (step->kind == STEP_STORE && step->array) emu_note_stored_bytes(step);
    if (sectors == 0) return latency_ns;
    // The blocks on one SM share what they load of a small table.
    const double l1_bytes = emu_timing.l1_lines * emu_timing.blocks_a_unit * LINE_BYTES;
    if (step->kind == STEP_LOAD && !step->skips_l1 && step->array &&
        (double)step->array->size < l1_bytes / 4) {
        l2_ns /= emu_timing.blocks_a_unit;
        sectors /= emu_timing.blocks_a_unit;
        latency_ns += (CONSTANT(L1_NS) - latency_ns) * (1 - 1 / emu_timing.blocks_a_unit);
    }
    emu_charge(step->line, L2_BUSY, l2_ns);
    emu_timing.plain_l2_ns += step->kind == STEP_ATOMIC ? 0 : emu_timing.weight * l2_ns;
    emu_charge(
        step->line, PORT_BUSY,
        sectors / (step->kind == STEP_LOAD ? CONSTANT(UNIT_LOAD_RATE) : CONSTANT(UNIT_STORE_RATE)));
    return latency_ns;
}

// The next block takes over the same local memory, so what fits never leaves L2.
void emu_charge_local_overflow(void) {
    const double bytes = local_sectors * RL_SECTOR_BYTES * emu_timing.resident_blocks;
    if (bytes > emu_costs.l2_bytes)
        emu_note_dram_refetch(local_line, true, local_sectors * (1 - emu_costs.l2_bytes / bytes));
}
