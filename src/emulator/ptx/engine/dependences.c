// Tells the timing which earlier results each instruction needs.
#include "engine.h"

// ptxas turns a branch over so few instructions into a predicate on each, and the shortest are
// issued even where no lane takes them.
enum { MOST_PREDICATED = 12, MOST_ISSUED_IN_VAIN = 8, MASK_PLACES = 64 };
enum { LEAST_WITH_A_SLOW_PATH = 10, TURNS_UNROLLED = 4 };

static emu_value *values;
static size_t values_a_warp, warps_with_room;

void ptx_make_room_for_values(const ptx_kernel *kernel, bool has_clusters) {
    const size_t warps = has_clusters ? MOST_CLUSTER_WARPS : MOST_WARPS;
    const size_t count = MASK_PLACES + kernel->register_bytes / (PTX_LANES * sizeof(uint32_t)) + 1;
    if (count <= values_a_warp && warps <= warps_with_room) return;
    values_a_warp = count;
    warps_with_room = warps;
    values = emu_resized(values, warps * count * sizeof *values);
    __builtin_memset(values, 0, warps * count * sizeof *values);
}

static inline emu_value *value_in(const warp_state *warp, ptx_slot slot) {
    const size_t place = slot.width == PTX_MASK
                             ? slot.offset / sizeof(uint32_t) % MASK_PLACES
                             : MASK_PLACES + slot.offset / (PTX_LANES * sizeof(uint32_t));
    return &values[(size_t)warp->first_thread / PTX_LANES * values_a_warp + place];
}

static bool is_guarded(const ptx_op *op) {
    return op->guard.offset != ptx_now.kernel->fixed[0].slot.offset;
}

void ptx_time_operands(const warp_state *warp, const ptx_op *op) {
    if (is_guarded(op)) emu_time_operand(*value_in(warp, op->guard));
    for (int i = 0; i < op->slot_count; i++)
        if (!op->slots[i].is_target) emu_time_operand(*value_in(warp, op->slots[i]));
}

static bool becomes_predicates(const ptx_op *op) {
    const ptx_op *target = ptx_now.kernel->ops + op->target;
    if (op->flow != PTX_BRANCH || target <= op || target - op > MOST_PREDICATED) return false;
    while (++op < target)
        if (op->flow == PTX_BRANCH && is_guarded(op)) return false;
    return true;
}

// An exact division or root has a branch of its own, to a slow path.
static bool ends_stretch(const ptx_op *op) {
    return op->flow == PTX_BRANCH || op->flow == PTX_CALL || op->flow == PTX_RETURN ||
           (op->issues >= LEAST_WITH_A_SLOW_PATH && op->flops > 0 && op->pipe != PIPE_TENSOR);
}

void ptx_time_result(warp_state *warp, const ptx_op *op, uint32_t lanes, uint32_t group) {
    const bool is_predication = becomes_predicates(op);
    const bool skips = is_predication && lanes == group &&
                       op->target - (op - ptx_now.kernel->ops) <= MOST_ISSUED_IN_VAIN;
    const emu_value result = emu_time_instruction(
        emu_line, op->pipe, ptx_now.was_merged || is_predication ? 0 : (float)op->issues,
        op->pipe == PIPE_TENSOR ? op->flops * PTX_LANES : 0);
    ptx_now.was_merged = false;
    for (int i = 0; i < op->slot_count; i++)
        if (op->slots[i].is_target) *value_in(warp, op->slots[i]) = result;
    for (const ptx_op *skipped = op + 1; skips && skipped < ptx_now.kernel->ops + op->target;
         skipped++)
        emu_time_instruction(ptx_line_of(skipped), PIPE_ANY, skipped->issues > 0, 0);
    if (is_predication || !ends_stretch(op)) return;
    warp->stored_through = 0;
    if (op->ends_unrolled_turn && ++warp->unrolled_turns < TURNS_UNROLLED) return;
    warp->unrolled_turns = 0;
    emu_time_stretch_end(op->flow != PTX_NEXT && lanes != 0);
    emu_forget_loads();
}
