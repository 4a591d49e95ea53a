// Eight items a slot, one vector after another. The machine has no gather, so the table still takes
// a load for each item.
#include "builder.h"

enum { DEGREE = 7 };

void build_kernel(vliw_shape size) {
    const int table_at = DEGREE + 1, codes_at = table_at + size.entries;
    const int scales_at = codes_at + size.batch, results_at = scales_at + size.batch;

    const int coefficients = scratch(DEGREE + 1, "c");
    const int code_at = scalar("code_at"), scale_at = scalar("scale_at");
    const int result_at = scalar("result_at");
    const int x = vector("x"), scale = vector("scale"), y = vector("y");
    const int stride = constant(VLEN), table = vector_constant(table_at);
    int c[DEGREE + 1];
    bundle(vload(coefficients, constant(0)), load_const(result_at, results_at));
    bundle(load_const(code_at, codes_at), load_const(scale_at, scales_at));
    for (int k = 0; k <= DEGREE; k++) {
        c[k] = vector("c%d", k);
        bundle(vbroadcast(c[k], coefficients + k));
    }

    for (int first = 0; first < size.batch; first += VLEN) {
        // A bundle reads before it writes, so a pointer can be used and advanced in one.
        bundle(vload(x, code_at), alu("+", code_at, code_at, stride), vload(scale, scale_at),
               alu("+", scale_at, scale_at, stride));
        bundle(valu("+", x, x, table));
        for (int lane = 0; lane < VLEN; lane += 2)
            bundle(load_offset(x, x, lane), load_offset(x, x, lane + 1));
        bundle(valu("*", x, x, scale));
        for (int k = 1; k <= DEGREE; k++) bundle(multiply_add(y, k == 1 ? c[0] : y, x, c[k]));
        bundle(vstore(result_at, y), alu("+", result_at, result_at, stride),
               vcompare(y, 0, first, "result"));
    }
}
