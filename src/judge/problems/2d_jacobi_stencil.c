#include "../spec/data_sets.h"
#include "../spec/references.h"

enum { IN, OUT };
enum { ROWS, COLS };

static void lay_out(const int *sizes, layout *layouts) {
    layouts[IN] = layouts[OUT] = (layout){sizes[ROWS], sizes[COLS], -1, 1};
}

static void reference(instance *call, stretch where, expectation *expected) {
    const size_t rows = call->sizes[ROWS], cols = call->sizes[COLS];
    for (size_t i = 0, col = where.first; i < where.count; i++, col++) {
        const size_t at = where.row * cols + col,
                     neighbours[] = {at - cols, at - 1, at + 1, at + cols};
        const bool on_edge = where.row == 0 || where.row == rows - 1 || col == 0 || col == cols - 1;
        running_sum sum = {0, 0, 0};
        for (size_t k = 0; k < RL_COUNT(neighbours) && !on_edge; k++)
            add_term(&sum, float_input(call, IN, neighbours[k]) / 4);
        expected[i] = on_edge ? (expectation){float_input(call, IN, at), 0} : expected_sum(sum);
    }
}

static rl_cost cost(const int *sizes) {
    return rl_cost_elementwise((double)sizes[ROWS] * sizes[COLS], sizeof(float), 1, 4);
}

enum { MIXED = 1 };

const problem problem_2d_jacobi_stencil = {
    .name = "2d-jacobi-stencil",
    .kind = FROM_BLANK,
    .module = 2,
    .order = 40,
    .summary = "average four neighbours",
    .buffers = {{"in", FLOAT32, INPUT}, {"out", FLOAT32, OUTPUT}},
    .sizes = {"rows", "cols"},
    .data_sets = {[MIXED] = &data_mixed_sizes},
    .cases = {{{1, 1}},
              {{3, 3}},
              {{2, 9}},
              {{9, 2}},
              {{4, 5}},
              {{6, 132}},
              {{19, 259}},
              {{19, 259, [DATA] = MIXED}}},
    .corners = {{{16384, 3}}, {{3, 16384}}, {{16383, 5}}, {{5, 16383}}, {{4096, 16384}}},
    .counted = {{64, 1024}},
    .timed = {{8192, 8192}},
    .lay_out = lay_out,
    .reference = reference,
    .cost = cost,
    .precision = RL_FP32,
    .traffic = RL_COPY,
    .no_better = STREAMING_FLAWS,
};
