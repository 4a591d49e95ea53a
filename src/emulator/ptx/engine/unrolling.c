// Finds the loops that ptxas unrolls beyond what the PTX shows: short ones of straight code, whose
// turns it can count.
#include "engine.h"

// With more loads it unrolls too, but lacks the registers to start them any earlier.
enum { MOST_UNROLLED_OPS = 64, MOST_UNROLLED_LOADS = 4 };

// The latest op from `first` and before `end` that writes the slot, or NULL.
static const ptx_op *writer_of(ptx_slot slot, const ptx_op *first, const ptx_op *end) {
    while (end-- > first)
        for (int i = 0; i < end->slot_count; i++)
            if (end->slots[i].is_target && end->slots[i].offset == slot.offset) return end;
    return NULL;
}

static bool is_constant(const ptx_kernel *kernel, ptx_slot slot) {
    for (const ptx_fixed *each = kernel->fixed; each < kernel->fixed + kernel->fixed_count; each++)
        if (each->slot.offset == slot.offset) return each->kind == PTX_CONSTANT;
    return false;
}

static bool adds_a_constant(const ptx_kernel *kernel, const ptx_op *op) {
    return op && op->pipe == PIPE_ANY && op->slot_count >= 3 && op->slots[0].width == PTX_WORDS &&
           is_constant(kernel, op->slots[2]);
}

static bool is_unrolled(const ptx_kernel *kernel, const ptx_op *head, const ptx_op *latch) {
    const ptx_op *branch = head;
    int loads = 0;
    for (; branch->flow == PTX_NEXT; branch++)
        loads += branch->pipe == PIPE_MEMORY && branch->slot_count && branch->slots[0].is_target;
    // Only the jump out of the loop may lie between its branch and its latch.
    if (head->is_kept_rolled || branch - head > MOST_UNROLLED_OPS || loads > MOST_UNROLLED_LOADS ||
        latch - branch > 2 || branch->flow != PTX_BRANCH)
        return false;
    const ptx_op *test = writer_of(branch->guard, head, branch);
    for (int i = 0; test && i < test->slot_count; i++)
        if (!test->slots[i].is_target &&
            adds_a_constant(kernel, writer_of(test->slots[i], head, branch)))
            return true;
    return false;
}

void ptx_mark_unrolled_loops(ptx_kernel *kernel) {
    for (uint32_t at = 0; at < kernel->op_count; at++) {
        ptx_op *op = &kernel->ops[at];
        op->ends_unrolled_turn = op->flow == PTX_BRANCH && op->target < at &&
                                 is_unrolled(kernel, kernel->ops + op->target, op);
    }
}
