#include "requests.h"

void ptx_addresses(const ptx_warp *warp, const ptx_op *op, ptx_slot slot, ptx_space space,
                   uint64_t addresses[restrict PTX_LANES]) {
    const uint64_t offset = (uint64_t)op->offset,
                   base = space == PTX_SHARED ? (uintptr_t)ptx_now.shared_window : 0;
    const uint32_t *words = ptx_words(warp, slot);
    const uint64_t *longs = ptx_longs(warp, slot);
    if (slot.width == PTX_WORDS)
        for (int i = 0; i < PTX_LANES; i++)
            addresses[i] = base + (uint64_t)(int32_t)(words[i] + offset);
    else if (space == PTX_SHARED)
        for (int i = 0; i < PTX_LANES; i++)
            addresses[i] = base + (uint64_t)(int32_t)(longs[i] + offset);
    else
        for (int i = 0; i < PTX_LANES; i++) addresses[i] = longs[i] + offset;
}

static bool is_local(uint64_t address) {
    return address - PTX_LOCAL_BASE + INT32_MAX < UINT32_MAX;
}

static char *local_bytes(warp_state *warp, int lane, uint64_t address, size_t size) {
    const size_t stack_bytes = ptx_now.kernel->runs->stack_bytes, offset = address - PTX_LOCAL_BASE;
    if (offset > stack_bytes || size > stack_bytes - offset) {
        emu_now.thread = warp->first_thread + lane;
        ptx_fail(
            "out_of_bounds",
            "%s uses %zu bytes at byte %td of its own local memory, which has %zu: look for an index past the end of an array, or for endless recursion",
            emu_running_thread(), size, (ptrdiff_t)offset, stack_bytes);
    }
    return warp->stacks + (size_t)lane * stack_bytes + offset;
}

char *ptx_bytes_at(ptx_warp *warp, int lane, uint64_t address, size_t size) {
    emu_array *unused = NULL;
    if (is_local(address)) return local_bytes(ptx_state_of(warp), lane, address, size);
    emu_locate(ptx_pointer_to(address), size, GLOBAL_LOAD, &unused);
    return ptx_pointer_to(address);
}

static int distinct_addresses(const ptx_request *request, uint32_t lanes) {
    int count = 0;
    for (; lanes; count++) {
        const char *first = request->at[__builtin_ctz(lanes)];
        RL_EACH_LANE (i, lanes)
            if (request->at[i] == first) lanes &= ~(1U << i);
    }
    return count;
}

// ptxas may yet keep all of the PTX's local arrays in registers, and then reports no stack.
static void time_local(const ptx_request *request, const uint64_t *addresses, uint32_t lanes) {
    rl_request own = {.lanes = lanes, .size = request->size};
    ptx_now.was_merged = request->is_parameter || ptx_now.kernel->card_stack_bytes == 0;
    RL_EACH_LANE (i, lanes) own.addresses[i] = addresses[i] - PTX_LOCAL_BASE;
    if (!ptx_now.was_merged) emu_time_local_request(emu_line, request->kind != GLOBAL_LOAD, &own);
}

// ptxas moves a load past the stores that use the same pointer, since it can compare their offsets.
static bool may_pass_stores(warp_state *warp, const ptx_op *op, const rl_request *part,
                            access_kind kind) {
    const uint64_t pointer = part->addresses[__builtin_ctzll(part->lanes)] - (uint64_t)op->offset;
    const bool is_the_same = pointer == warp->stored_through;
    if (kind == GLOBAL_STORE || kind == GLOBAL_ATOMIC)
        warp->stored_through = is_the_same || !warp->stored_through ? pointer : UINT64_MAX;
    return is_the_same;
}

static void count_in_space(warp_state *warp, const ptx_op *op, const ptx_request *request,
                           const rl_request *part, access_kind kind) {
    request_traits traits = request->traits;
    emu_array *array = request->arrays[__builtin_ctzll(part->lanes)];
    traits.is_read_only |= may_pass_stores(warp, op, part, kind);
    traits.may_be_merged &= kind == SHARED_LOAD && request->size < sizeof(ptx_lane_bytes);
    RL_EACH_LANE (i, array->lazy.fill ? part->lanes : 0)
        emu_fill_if_lazy(request->arrays[i], request->at[i], request->size);
    emu_count_request(emu_line, kind, part);
    ptx_now.was_merged = emu_time_request(emu_line, kind, part, array, traits) && op->issues == 1;
}

// A generic pointer can lead some lanes to shared memory and others to global: two requests.
static void count(warp_state *warp, const ptx_op *op, const ptx_request *request, uint32_t local) {
    rl_request of[SPACE_SHARED + 1];
    for (size_t i = 0; i < RL_COUNT(of); i++) of[i].lanes = 0, of[i].size = request->size;
    RL_EACH_LANE (i, request->watched) {
        const emu_array *array = request->arrays[i];
        of[array->space].lanes |= LANE_BIT(i);
        of[array->space].addresses[i] =
            array->id << OFFSET_BITS | (size_t)(request->at[i] - array->start);
        if (array->space != SPACE_CONSTANT && !op->follows_merge)
            warp->last_access[i] = 1 + (uint32_t)(op - ptx_now.kernel->ops);
    }
    const uint32_t constant = (uint32_t)of[SPACE_CONSTANT].lanes;
    if (of[SPACE_GLOBAL].lanes) count_in_space(warp, op, request, &of[SPACE_GLOBAL], request->kind);
    if (of[SPACE_SHARED].lanes)
        count_in_space(warp, op, request, &of[SPACE_SHARED], request->kind + SHARED_LOAD);
    const int constant_addresses = distinct_addresses(request, constant);
    if (constant) emu_time_constant_request(emu_line, constant_addresses);
    if (local || constant || request->moves_doubles)
        emu_count_other(emu_line, local && !request->is_parameter, constant_addresses,
                        request->moves_doubles ? __builtin_popcountll(of[SPACE_GLOBAL].lanes) : 0);
}

// Returns the lanes that use their own memory.
static uint32_t resolve_each(warp_state *warp, const ptx_op *op, const uint64_t *addresses,
                             ptx_request *request) {
    uint32_t local = 0;
    RL_EACH_LANE (i, request->lanes) {
        emu_now.thread = warp->first_thread + (int)i;
        if (addresses[i] & (request->size - 1)) emu_on_misaligned(request->size);
        if (is_local(addresses[i])) {
            request->at[i] = local_bytes(warp, (int)i, addresses[i], request->size);
            local |= 1U << i;
            continue;
        }
        request->at[i] = ptx_pointer_to(addresses[i]);
        emu_array *array =
            emu_locate(request->at[i], request->size, request->kind, (emu_array **)&op->state);
        request->arrays[i] = array;
        request->watched |= (uint32_t)(array != NULL) << i;
        request->is_global |= array && array->space == SPACE_GLOBAL;
        if (array && array->is_partial && request->kind != GLOBAL_STORE) emu_abandon_launch();
    }
    return local;
}

// True if every lane is aligned, and inside the array that the op used last.
static bool resolve_at_once(const ptx_op *op, const uint64_t *restrict addresses,
                            ptx_request *restrict request, bool *is_a_run) {
    emu_array *array = op->state;
    if (!array || array->size < request->size || array->is_partial) return false;
    const uint64_t start = (uintptr_t)array->start, last = array->size - request->size,
                   size = request->size;
    uint64_t outside = 0, low_bits = 0, out_of_line = request->lanes ^ PTX_ALL_LANES;
    if (request->lanes == PTX_ALL_LANES) {
        for (uint64_t i = 0, in_line = addresses[0]; i < PTX_LANES; i++, in_line += size) {
            outside |= (addresses[i] - start) | (last - (addresses[i] - start));
            low_bits |= addresses[i];
            out_of_line |= addresses[i] ^ in_line;
        }
    } else {
        RL_EACH_LANE (i, request->lanes) {
            outside |= (addresses[i] - start) | (last - (addresses[i] - start));
            low_bits |= addresses[i];
        }
    }
    if (outside >> 63 || low_bits & (size - 1)) return false;
    memcpy((void *)request->at, addresses, sizeof request->at);
    for (int i = 0; emu_now.is_checked && i < PTX_LANES; i++) request->arrays[i] = array;
    request->watched = request->lanes;
    request->is_global = array->space == SPACE_GLOBAL;
    *is_a_run = !out_of_line;
    return true;
}

// The checks remember two readers of a word, so a third of the same warp tells them nothing.
static uint32_t without_echoes(const ptx_request *request) {
    uint32_t echoes = 0;
    for (int i = 2; i < PTX_LANES; i++)
        echoes |=
            (uint32_t)(request->at[i] == request->at[i - 1] && request->at[i] == request->at[i - 2])
            << i;
    return ~echoes;
}

void ptx_resolve(ptx_warp *warp, const ptx_op *op, const uint64_t addresses[PTX_LANES],
                 ptx_request *request) {
    bool is_a_run = false;
    request->watched = 0;
    request->is_global = false;
    const bool is_one_array = resolve_at_once(op, addresses, request, &is_a_run);
    const uint32_t local =
        is_one_array ? 0 : resolve_each(ptx_state_of(warp), op, addresses, request);
    RL_EACH_LANE (i, emu_now.cluster_blocks > 1 && !request->is_global ? request->lanes : 0)
        ptx_check_block_lives(addresses[i]);
    if (request->is_global && request->kind == GLOBAL_STORE) ptx_now.block->polls_in_vain = 0;
    if (!emu_now.is_checked || request->is_unchecked) {
        request->watched = 0;
        return;
    }
    emu_work_done += (uint64_t)__builtin_popcount(request->watched);
    if (emu_work_done > emu_work_limit) emu_abandon_launch();
    if (ptx_now.is_counted) count(ptx_state_of(warp), op, request, local);
    if (ptx_now.is_counted && local) time_local(request, addresses, local);
    if (emu_now.is_modelling) request->watched = 0;
    if (!is_one_array || request->manner != PLAIN || emu_now.is_modelling) return;
    emu_array *array = op->state;
    if (array->space == SPACE_CONSTANT ||
        (is_a_run && emu_on_run(array, (size_t)(request->at[0] - array->start),
                                (size_t)PTX_LANES * request->size, request->kind)))
        request->watched = 0;
    else if (request->kind == GLOBAL_LOAD && request->lanes == PTX_ALL_LANES)
        request->watched = without_echoes(request);
}

void ptx_announce_lane(const ptx_warp *warp, const ptx_request *request, int lane) {
    emu_array *array = request->arrays[lane];
    if (array->space == SPACE_CONSTANT) return;
    emu_now.thread = ((const warp_state *)warp)->first_thread + lane;
    emu_on_access(&(emu_access){array, (size_t)(request->at[lane] - array->start), request->size,
                                request->kind, request->manner});
}

static inline void move_lanes(const ptx_warp *warp, const ptx_request *request,
                              ptx_lane_bytes *bytes, size_t size) {
    if (request->kind != GLOBAL_LOAD) {
        RL_EACH_LANE (i, request->lanes) {
            ptx_announce(warp, request, (int)i);
            memcpy(request->at[i], bytes[i], size);
        }
    } else if (request->watched || request->lanes != PTX_ALL_LANES) {
        RL_EACH_LANE (i, request->lanes) {
            ptx_announce(warp, request, (int)i);
            memcpy(bytes[i], request->at[i], size);
        }
    } else {
        for (int i = 0; i < PTX_LANES; i++) memcpy(bytes[i], request->at[i], size);
    }
}

// Each size has a loop of its own, in which memcpy is one instruction.
void ptx_transfer(ptx_warp *warp, const ptx_op *op, const uint64_t addresses[PTX_LANES],
                  ptx_request *request, ptx_lane_bytes bytes[PTX_LANES]) {
    ptx_resolve(warp, op, addresses, request);
    if (request->size == 4)
        move_lanes(warp, request, bytes, 4);
    else if (request->size == 16)
        move_lanes(warp, request, bytes, 16);
    else if (request->size == 8)
        move_lanes(warp, request, bytes, 8);
    else if (request->size == 2)
        move_lanes(warp, request, bytes, 2);
    else
        move_lanes(warp, request, bytes, 1);
}

static void transfer_plainly(ptx_warp *warp, const ptx_op *op, uint32_t lanes,
                             const uint64_t *addresses, uint32_t size, access_kind kind,
                             ptx_lane_bytes *bytes) {
    ptx_request request;
    ptx_begin_request(&request, lanes, size, kind, PLAIN);
    if (lanes) ptx_transfer(warp, op, addresses, &request, bytes);
}

void ptx_load(ptx_warp *warp, const ptx_op *op, uint32_t lanes, const uint64_t addresses[PTX_LANES],
              uint32_t size, ptx_lane_bytes into[PTX_LANES]) {
    transfer_plainly(warp, op, lanes, addresses, size, GLOBAL_LOAD, into);
}

void ptx_store(ptx_warp *warp, const ptx_op *op, uint32_t lanes,
               const uint64_t addresses[PTX_LANES], uint32_t size, ptx_lane_bytes from[PTX_LANES]) {
    transfer_plainly(warp, op, lanes, addresses, size, GLOBAL_STORE, from);
}
