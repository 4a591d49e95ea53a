// Replays the warps' steps side by side, each up to its next wait, and moves their clocks on.
#include "parts.h"

#include <math.h>

static void stall(warp_timeline *warp, double until_ns, uint32_t line) {
    if (until_ns <= warp->clock_ns) return;
    const double share = emu_timing.weight / emu_timing.warps;
    emu_line_times[line].busy_ns[STALLED] += share * (until_ns - warp->clock_ns);
    emu_line_times[line].waits += until_ns - warp->clock_ns > 2 * CONSTANT(L1_NS) ? share : 0;
    if (until_ns - warp->clock_ns > 1.5 * CONSTANT(L2_NS))
        emu_timing.phase_waits +=
            (until_ns - warp->clock_ns) / CONSTANT(DRAM_NS) / emu_running_warps();
    warp->clock_ns = until_ns;
}

static void replay_access(warp_timeline *warp, const warp_step *step) {
    const double latency_ns = emu_pass_through_caches(step);
    if (step->kind == STEP_STORE || (step->is_bulk && step->kind != STEP_LOAD)) return;
    double start_ns = warp->clock_ns + step->ns;
    if (step->is_bulk) { // its bytes come in one after another
        warp->async_ns = fmax(warp->async_ns, start_ns + latency_ns) +
                         step->bytes / (RL_SECTOR_BYTES * CONSTANT(UNIT_LOAD_RATE));
        warp->async_line = step->line;
        return;
    }
    if (step->needs > warp->replayed_awaited)
        start_ns = fmax(start_ns, warp->loaded_ns[step->needs % MOST_IN_FLIGHT]);
    if (step->follows > warp->replayed_awaited)
        start_ns = fmax(start_ns, warp->all_loaded_ns[step->follows % MOST_IN_FLIGHT]);
    const double earlier_ns =
        warp->replayed_loads ? warp->all_loaded_ns[warp->replayed_loads % MOST_IN_FLIGHT] : 0;
    const uint32_t at = ++warp->replayed_loads % MOST_IN_FLIGHT;
    warp->loaded_ns[at] = step->is_async ? 0 : start_ns + latency_ns;
    warp->all_loaded_ns[at] = fmax(earlier_ns, warp->loaded_ns[at]);
    warp->load_lines[at] = step->line;
    if (!step->is_async) return;
    warp->async_ns = fmax(warp->async_ns, start_ns + latency_ns);
    warp->async_line = step->line;
}

static void replay_wait(warp_timeline *warp, uint32_t needs) {
    uint32_t slowest = needs % MOST_IN_FLIGHT;
    for (uint32_t load = needs; load > warp->replayed_awaited && needs - load < MOST_IN_FLIGHT;
         load--)
        if (warp->loaded_ns[load % MOST_IN_FLIGHT] > warp->loaded_ns[slowest])
            slowest = load % MOST_IN_FLIGHT;
    stall(warp, warp->loaded_ns[slowest], warp->load_lines[slowest]);
    warp->replayed_awaited = needs;
}

static bool waits_for_others(const warp_timeline *warp) {
    const warp_step *next = &warp->steps[warp->replayed];
    return next->kind == STEP_MEET && emu_timing.meetings[next->needs].absent;
}

static void replay_meeting(warp_timeline *warp, const warp_step *step) {
    meeting *at = &emu_timing.meetings[step->needs];
    const bool copies_are_later = step->is_async && warp->async_ns > warp->clock_ns;
    const double ns = copies_are_later ? warp->async_ns : warp->clock_ns;
    if (step->kind == STEP_ARRIVE) {
        if (ns > at->ns) *at = (meeting){ns, copies_are_later ? warp->async_line : 0, at->absent};
        at->absent--;
        return;
    }
    if (at->line) stall(warp, at->ns, at->line);
    warp->clock_ns = fmax(warp->clock_ns, at->ns + CONSTANT(BARRIER_NS));
}

// Each quarter of an SM has matrix cores of its own, which serve its warps in turn.
static void replay_product(warp_timeline *warp, const warp_step *step) {
    const uint32_t groups = RL_COUNT(warp->product_group_ns);
    const int index = (int)(warp - emu_timing.timelines);
    double *free_ns = &emu_timing.matrix_free_ns[index / emu_timing.warps][index % SCHEDULERS];
    if (step->kind == STEP_PRODUCT) {
        *free_ns = fmax(*free_ns, warp->clock_ns) + 1e-3 * step->follows;
        warp->products_ns = *free_ns + CONSTANT(SHARED_NS) + CONSTANT(MATRIX_NS);
    } else if (step->kind == STEP_COMMIT_PRODUCTS) {
        warp->product_group_ns[warp->product_groups++ % groups] = warp->products_ns;
    } else if (step->needs < warp->product_groups && step->needs < groups) {
        warp->clock_ns =
            fmax(warp->clock_ns,
                 warp->product_group_ns[(warp->product_groups - 1 - step->needs) % groups]);
    }
}

static void replay_to_next_wait(warp_timeline *warp) {
    const uint32_t groups = RL_COUNT(warp->group_ns);
    while (warp->replayed < warp->count) {
        if (waits_for_others(warp)) return;
        const warp_step *step = &warp->steps[warp->replayed++];
        if (step->kind <= STEP_ATOMIC) {
            // The others have their turn while it waits for an earlier load.
            const uint32_t latest = step->needs > step->follows ? step->needs : step->follows;
            if (latest > warp->yielded_for && latest > warp->replayed_awaited) {
                warp->yielded_for = warp->replayed_loads;
                warp->replayed--;
                return;
            }
            replay_access(warp, step);
            continue;
        }
        warp->clock_ns += step->ns;
        if (step->kind == STEP_COMMIT) warp->group_ns[warp->groups++ % groups] = warp->async_ns;
        if (step->kind == STEP_WAIT) replay_wait(warp, step->needs);
        if (step->kind == STEP_AWAIT && step->needs < warp->groups && step->needs < groups)
            stall(warp, warp->group_ns[(warp->groups - 1 - step->needs) % groups],
                  warp->async_line);
        if (step->kind == STEP_ARRIVE || step->kind == STEP_MEET) replay_meeting(warp, step);
        if (step->kind >= STEP_PRODUCT) replay_product(warp, step);
        if (step->kind != STEP_COMMIT) return;
    }
}

static warp_timeline *earliest_free_warp(warp_timeline *first, const warp_timeline *end) {
    warp_timeline *earliest = NULL;
    double earliest_ns = INFINITY;
    for (warp_timeline *warp = first; warp < end; warp++) {
        if (warp->replayed == warp->count || waits_for_others(warp)) continue;
        const double ns = warp->clock_ns + warp->steps[warp->replayed].ns;
        if (ns < earliest_ns) earliest = warp, earliest_ns = ns;
    }
    return earliest;
}

void emu_replay_steps(void) {
    warp_timeline *const first = emu_timing.timelines, *const end = first + emu_running_warps();
    for (warp_timeline *next;
         emu_timing.is_event_driven && (next = earliest_free_warp(first, end));)
        replay_to_next_wait(next);
    for (bool any_left = !emu_timing.is_event_driven; any_left;) {
        any_left = false;
        for (warp_timeline *warp = first; warp < end; warp++) {
            replay_to_next_wait(warp);
            any_left |= warp->replayed < warp->count;
        }
    }
    for (warp_timeline *warp = first; warp < end; warp++) warp->count = warp->replayed = 0;
    emu_timing.use_count = 0;
}
