// result = polynomial(table[code] * scale), one slot a cycle. README.md has the task.
#include "builder.h"

enum { DEGREE = 7 };

void build_kernel(vliw_shape size) {
    const int table_at = DEGREE + 1, codes_at = table_at + size.entries;
    const int scales_at = codes_at + size.batch, results_at = scales_at + size.batch;

    const int coefficients = scratch(DEGREE + 1, "c");
    const int code_at = scalar("code_at"), scale_at = scalar("scale_at");
    const int result_at = scalar("result_at");
    const int x = scalar("x"), scale = scalar("scale"), y = scalar("y");
    const int one = constant(1), table = constant(table_at);
    bundle(vload(coefficients, constant(0)));
    bundle(load_const(code_at, codes_at));
    bundle(load_const(scale_at, scales_at));
    bundle(load_const(result_at, results_at));

    for (int item = 0; item < size.batch; item++) {
        bundle(load(x, code_at));
        bundle(load(scale, scale_at));
        bundle(alu("+", x, x, table));
        bundle(load(x, x));
        bundle(compare(x, 0, item, "entry"));
        bundle(alu("*", x, x, scale));
        bundle(compare(x, 0, item, "product"));
        for (int i = 1; i <= DEGREE; i++) { // Horner's rule
            bundle(alu("*", y, i == 1 ? coefficients : y, x));
            bundle(alu("+", y, y, coefficients + i));
        }
        bundle(compare(y, 0, item, "result"));
        bundle(store(result_at, y));
        bundle(alu("+", code_at, code_at, one));
        bundle(alu("+", scale_at, scale_at, one));
        bundle(alu("+", result_at, result_at, one));
    }
}
