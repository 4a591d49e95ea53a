// The starter's slots, with 12 items side by side: each step of theirs fills the bundles that it
// needs.
#include "builder.h"

enum { DEGREE = 7, GROUP = 12 };

// Adds the slot to the last bundle, or to a new one if that is full or belongs to the step before.
static void pack(int lane, vliw_operation slot) {
    const int last = next_bundle() - 1;
    place(lane > 0 && free_slots(last, slot.engine) > 0 ? last : last + 1, slot);
}

#define STEP(slot)                                                                                 \
    for (int i = 0; i < GROUP; i++) pack(i, slot)

void build_kernel(vliw_shape size) {
    const int table_at = DEGREE + 1, codes_at = table_at + size.entries;
    const int scales_at = codes_at + size.batch, results_at = scales_at + size.batch;

    // Each item of a group has words of its own. Shared ones would force an order on the items.
    const int coefficients = scratch(DEGREE + 1, "c");
    const int code_at = scratch(GROUP, "code_at"), scale_at = scratch(GROUP, "scale_at");
    const int result_at = scratch(GROUP, "result_at");
    const int x = scratch(GROUP, "x"), scale = scratch(GROUP, "scale"), y = scratch(GROUP, "y");
    const int stride = constant(GROUP), table = constant(table_at);
    bundle(vload(coefficients, constant(0)));
    STEP(load_const(code_at + i, codes_at + i));
    STEP(load_const(scale_at + i, scales_at + i));
    STEP(load_const(result_at + i, results_at + i));

    for (int first = 0; first < size.batch; first += GROUP) {
        STEP(load(x + i, code_at + i));
        STEP(load(scale + i, scale_at + i));
        STEP(alu("+", x + i, x + i, table));
        STEP(load(x + i, x + i));
        STEP(alu("*", x + i, x + i, scale + i));
        for (int k = 1; k <= DEGREE; k++) {
            STEP(alu("*", y + i, k == 1 ? coefficients : y + i, x + i));
            STEP(alu("+", y + i, y + i, coefficients + k));
        }
        STEP(store(result_at + i, y + i));
        STEP(alu("+", code_at + i, code_at + i, stride));
        STEP(alu("+", scale_at + i, scale_at + i, stride));
        STEP(alu("+", result_at + i, result_at + i, stride));
    }
}
