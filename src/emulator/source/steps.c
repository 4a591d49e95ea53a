// Turns the lanes that stand at one place into the step and the requests of a warp.
#include "engine.h"

// Unoptimised code takes about this many instructions for one of a GPU's.
#define HOST_INSTRUCTIONS_PER_ISSUE 6.0
// A lane's step takes about as long to emulate as so many accesses of the PTX engine.
enum { WORK_OF_A_STEP = 4 };

static access_kind kind_of(const emu_access *access) {
    return access->array->space == SPACE_SHARED ? access->kind + SHARED_LOAD : access->kind;
}

// A pointer can lead some lanes to shared memory and others to global, which makes two requests.
static void count_requests(const warp *within, uint64_t lanes, uint32_t line) {
    while (lanes) {
        const emu_access *first = &within->lanes[__builtin_ctzll(lanes)].access;
        rl_request request;
        request.lanes = 0;
        request.size = first->size;
        RL_EACH_LANE (i, lanes) {
            const emu_access *each = &within->lanes[i].access;
            if (kind_of(each) != kind_of(first) || each->size != first->size) continue;
            request.lanes |= LANE_BIT(i);
            request.addresses[i] = emu_request_address(each);
        }
        lanes &= ~request.lanes;
        emu_count_request(line, kind_of(first), &request);
        emu_estimate_request(within->lanes[__builtin_ctzll(request.lanes)].site, line,
                             kind_of(first), &request, first);
    }
}

void emu_count_warp_step(const warp *within, uint64_t lanes) {
    const lane *first = &within->lanes[__builtin_ctzll(lanes)];
    if (!emu_block_is_counted) return;
    emu_now.thread = (int)first->index;
    if (emu_now.is_modelling)
        emu_work_done += WORK_OF_A_STEP * (uint64_t)__builtin_popcountll(lanes);
    if (first->access.array)
        count_requests(within, lanes, first->line);
    else
        emu_estimate_block(first->site, first->line, lanes != (within->all & ~within->done));
    emu_count_step(&first->site->tally, first->line, lanes, __builtin_popcountll(within->all),
                   first->access.array ? ISSUES_PER_ACCESS
                                       : first->site->size / HOST_INSTRUCTIONS_PER_ISSUE);
}
