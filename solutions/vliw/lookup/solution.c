// Software pipelining: every vector follows the same timetable, and a new one starts every 5
// cycles. Five, because a vector needs 10 load slots and a cycle has 2.
#include "builder.h"

enum { DEGREE = 7, INTERVAL = 5 };

// The timetable, in cycles from a vector's start. Modulo 5 the vloads fall on 0 and the gather on 1
// to 4, so no two vectors ever want the load engine at once. The gather could begin at 2, but would
// then meet the next vector's vloads at 5.
enum { VLOADS = 0, ADDRESS = 1, GATHER = 6, PRODUCT = 10, HORNER = 11, STORE = HORNER + DEGREE };

// This many vectors are under way at once, and each needs scratch of its own.
enum { IN_FLIGHT = STORE / INTERVAL + 1 };

void build_kernel(vliw_shape size) {
    const int table_at = DEGREE + 1, codes_at = table_at + size.entries;
    const int scales_at = codes_at + size.batch, results_at = scales_at + size.batch;

    const int coefficients = scratch(DEGREE + 1, "c");
    const int code_at = scalar("code_at"), scale_at = scalar("scale_at");
    const int result_at = scalar("result_at");
    const int stride = constant(VLEN), table = vector_constant(table_at);
    int c[DEGREE + 1], xs[IN_FLIGHT], scales[IN_FLIGHT], ys[IN_FLIGHT];
    for (int set = 0; set < IN_FLIGHT; set++) {
        xs[set] = vector("x%d", set);
        scales[set] = vector("scale%d", set);
        ys[set] = vector("y%d", set);
    }
    bundle(vload(coefficients, constant(0)), load_const(result_at, results_at));
    bundle(load_const(code_at, codes_at), load_const(scale_at, scales_at));

    const int begin = next_bundle();
    for (int k = 0; k <= DEGREE; k++) { // in slots that the first vector leaves empty
        c[k] = vector("c%d", k);
        place(begin + k, vbroadcast(c[k], coefficients + k));
    }
    for (int v = 0; v < size.batch / VLEN; v++) {
        const int start = begin + v * INTERVAL, set = v % IN_FLIGHT;
        const int x = xs[set], scale = scales[set], y = ys[set];
        place(start + VLOADS, vload(x, code_at), alu("+", code_at, code_at, stride));
        place(start + VLOADS, vload(scale, scale_at), alu("+", scale_at, scale_at, stride));
        place(start + ADDRESS, valu("+", x, x, table));
        for (int lane = 0; lane < VLEN; lane++)
            place(start + GATHER + lane / 2, load_offset(x, x, lane));
        place(start + PRODUCT, valu("*", x, x, scale));
        for (int k = 1; k <= DEGREE; k++)
            place(start + HORNER + k - 1, multiply_add(y, k == 1 ? c[0] : y, x, c[k]));
        place(start + STORE, vstore(result_at, y), alu("+", result_at, result_at, stride));
        place(start + STORE, vcompare(y, 0, v * VLEN, "result"));
    }
}
