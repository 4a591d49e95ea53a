// ld, st, and the fences that order them.
#include "requests.h"

typedef struct {
    uint8_t space, type, count, manner;
    bool releases, is_device_wide, is_read_only;
} access_plan;
#define PLAN(op) ((access_plan *)(op)->detail)

ptx_ordering ptx_take_ordering(ptx_decoder *decoder) {
    const int promise = ptx_take_one_of(decoder, "relaxed acquire release acq_rel sc");
    const int scope = ptx_take_one_of(decoder, "cta cluster gpu sys");
    return (ptx_ordering){promise >= 0, promise >= 2, scope < 0 || scope >= 2};
}

bool ptx_take_hints(ptx_decoder *decoder) {
    while (
        ptx_take_one_of(
            decoder,
            "weak ca cg cs lu cv wb wt L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B") >=
        0) {
    }
    return ptx_take(decoder, "L2::cache_hint");
}

void ptx_fence(const ptx_warp *warp, uint32_t lanes, bool is_device_wide) {
    RL_EACH_LANE (i, emu_now.is_checked ? lanes : 0) {
        emu_now.thread = ((const warp_state *)warp)->first_thread + (int)i;
        emu_on_fence(is_device_wide);
    }
}

static void transfer(ptx_warp *warp, const ptx_op *op, ptx_slot address, uint32_t lanes,
                     access_kind kind, ptx_lane_bytes *bytes) {
    const access_plan *plan = PLAN(op);
    uint64_t addresses[PTX_LANES];
    ptx_request request;
    ptx_addresses(warp, op, address, plan->space, addresses);
    ptx_begin_request(&request, lanes, plan->count * (uint32_t)ptx_bits_of(plan->type) / 8, kind,
                      plan->manner);
    request.is_parameter = plan->space == PTX_PARAM;
    request.moves_doubles = plan->type == PTX_F64;
    request.traits = (request_traits){.is_read_only = plan->is_read_only,
                                      .skips_l1 = plan->manner != PLAIN,
                                      .may_be_merged = plan->manner == PLAIN};
    ptx_transfer(warp, op, addresses, &request, bytes);
    if (op->flow != PTX_POLL) return;
    uint64_t seen = lanes;
    RL_EACH_LANE (i, lanes) seen = seen * 31 + addresses[i] + bytes[i][0];
    ptx_note_poll(warp, seen, request.is_global);
}

static void load(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    const access_plan *plan = PLAN(op);
    const size_t size = (size_t)ptx_bits_of(plan->type) / 8;
    ptx_lane_bytes bytes[PTX_LANES];
    transfer(warp, op, op->slots[plan->count], lanes, GLOBAL_LOAD, bytes);
    for (size_t element = 0; element < plan->count; element++) {
        const ptx_slot target = op->slots[element];
        if (size == 4 && target.width == PTX_WORDS && lanes == warp->live) {
            uint32_t *words = ptx_words(warp, target);
            for (int i = 0; i < PTX_LANES; i++) memcpy(&words[i], bytes[i] + 4 * element, 4);
            continue;
        }
        const int spare = 64 - 8 * (int)size;
        const bool is_signed = ptx_is_signed(plan->type);
        RL_EACH_LANE (i, lanes) {
            const uint8_t *from = bytes[i] + size * element;
            uint64_t value = from[0];
            if (size == 2) memcpy(&value, from, 2);
            if (size == 4) memcpy(&value, from, 4);
            if (size == 8) memcpy(&value, from, 8);
            ptx_set(warp, target, (int)i,
                    is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value);
        }
    }
}

static void store(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    const access_plan *plan = PLAN(op);
    const size_t size = (size_t)ptx_bits_of(plan->type) / 8;
    ptx_lane_bytes bytes[PTX_LANES];
    // Each element is written as a whole word at least, over which the next one then goes.
    for (size_t element = 0; element < plan->count; element++) {
        const ptx_slot source = op->slots[1 + element];
        const uint32_t *words = ptx_words(warp, source);
        const uint64_t *longs = ptx_longs(warp, source);
        if (source.width == PTX_WORDS)
            for (int i = 0; i < PTX_LANES; i++) memcpy(bytes[i] + size * element, &words[i], 4);
        else
            for (int i = 0; i < PTX_LANES; i++)
                memcpy(bytes[i] + size * element, &longs[i], size == 8 ? 8 : 4);
    }
    if (plan->releases) ptx_fence(warp, lanes, plan->is_device_wide);
    transfer(warp, op, op->slots[0], lanes, GLOBAL_STORE, bytes);
}

static void copy_arguments(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    for (int i = 0; i < PLAN(op)->count; i++)
        ptx_put(warp, op->slots[i], lanes, ptx_words(warp, op->slots[PLAN(op)->count + 1 + i]));
}

// A kernel's argument is in a slot from the start, as it is an operand of the machine's
// instructions.
static void read_from_slots(ptx_decoder *decoder, ptx_op *op) {
    const access_plan *plan = PLAN(op);
    const uint64_t size = (uint64_t)ptx_bits_of(plan->type) / 8,
                   first = (uint64_t)op->offset - (uintptr_t)ptx_arguments;
    if (first > PTX_MOST_ARGUMENT_BYTES - sizeof(ptx_lane_bytes) - sizeof(uint64_t)) return;
    for (int i = 0; i < plan->count; i++)
        ptx_add_slot(decoder,
                     ptx_fixed_slot(decoder, PTX_ARGUMENT,
                                    (uint64_t)plan->type << 32 | (first + (uint64_t)i * size),
                                    op->slots[i].width));
    op->run = copy_arguments;
    op->issues = 0;
}

// Libraries signal through these, from before PTX had a word for it.
static bool bypasses_l1(ptx_decoder *decoder, const ptx_op *op) {
    return !op->line && ptx_take_one_of(decoder, "cg cv wt") >= 0;
}

static void decode_move(ptx_decoder *decoder, ptx_op *op, bool is_load) {
    access_plan *plan = PLAN(op);
    const bool is_volatile = ptx_take_one_of(decoder, "volatile mmio") >= 0;
    const ptx_ordering ordering = ptx_take_ordering(decoder);
    const bool is_strong =
        ordering.is_given || bypasses_l1(decoder, op) || (is_volatile && !op->line);
    const bool is_read_only = ptx_take(decoder, "nc"), has_policy = ptx_take_hints(decoder);
    *plan = (access_plan){.space = ptx_take_space(decoder),
                          .count = (uint8_t)(1 << (1 + ptx_take_one_of(decoder, "v2 v4 v8"))),
                          .type = ptx_take_type(decoder),
                          .manner = is_strong     ? REPLACING
                                    : is_volatile ? VOLATILE
                                                  : PLAIN,
                          .releases = ordering.releases,
                          .is_device_wide = ordering.is_device_wide,
                          .is_read_only = is_read_only};
    const int bits = ptx_bits_of(plan->type);
    if (bits < 8 || plan->count * bits > 128) ptx_refuse(decoder);
    op->run = is_load ? load : store;
    op->pipe = PIPE_MEMORY;
    op->issues = plan->space != PTX_PARAM;
    if (is_load) ptx_add_wide_targets(decoder, plan->type, plan->count);
    const bool is_named = ptx_variable_in_scope(decoder, ptx_peek(decoder).name) != NULL;
    ptx_add_address(decoder);
    if (!is_load) ptx_add_wide_sources(decoder, plan->type, plan->count);
    if (has_policy) ptx_add_sources(decoder, PTX_B64, 1);
    if (is_load && plan->manner != PLAIN) op->flow = PTX_POLL;
    if (is_load && is_named && plan->space == PTX_PARAM && !has_policy)
        read_from_slots(decoder, op);
}

static void fence(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    ptx_fence(warp, lanes, PLAN(op)->is_device_wide);
}

static void fence_proxy(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    (void)op;
    emu_now.thread = ptx_state_of(warp)->first_thread + __builtin_ctz(lanes);
    if (emu_now.is_checked) emu_on_proxy_fence();
}

static void prefetch(ptx_warp *warp, const ptx_op *op, uint32_t lanes) {
    (void)warp, (void)op;
    if (ptx_now.is_counted) emu_time_prefetch(__builtin_popcount(lanes));
}

void ptx_decode_hint(ptx_decoder *decoder, ptx_op *op) {
    decoder->taken = (1U << decoder->modifier_count) - 1;
    decoder->next_operand = decoder->operand_count;
    op->run = ptx_do_nothing;
}

void ptx_decode_access(ptx_decoder *decoder, ptx_op *op) {
    const int which = ptx_opcode_among(decoder, "ld ldu st membar fence");
    if (which >= 0 && which <= 2) {
        decode_move(decoder, op, which < 2);
    } else if (which > 2 && ptx_take(decoder, "async")) {
        ptx_decode_hint(decoder, op);
        op->run = fence_proxy;
    } else if (which > 2 && ptx_take_one_of(decoder, "proxy mbarrier_init") < 0) {
        ptx_take(decoder, "gl");
        PLAN(op)->is_device_wide = ptx_take_ordering(decoder).is_device_wide;
        op->run = fence;
    } else if (ptx_opcode_among(decoder, "prefetch") >= 0) {
        ptx_decode_hint(decoder, op);
        op->run = prefetch;
    } else if (which > 2 ||
               ptx_opcode_among(
                   decoder,
                   "prefetchu applypriority discard createpolicy griddepcontrol pmevent") >= 0) {
        ptx_decode_hint(decoder, op);
    }
}
