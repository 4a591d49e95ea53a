// The epilogue. The copy engine brings c while the tile is still being multiplied, and takes d away
// while the next one is. The matrix cores rest only for the arithmetic between.
#include "../../hopper_product.h"

struct scaled_sum {
    static constexpr bool HAS_INPUTS = true;
    CUtensorMap c, d;
    const float *alpha, *beta;

    __device__ void load(warp_tile &own, int part) const { own.load(c, own.corner_of(part)); }

    __device__ __forceinline__ void finish(warp_tile &own, float *sums) const {
        const float of_product = __ldg(alpha), of_c = __ldg(beta);
#pragma unroll
        for (int i = 0; i < WIDTH / 2; i++)
            sums[i] =
                of_product * sums[i] + of_c * own.held[i / 8 / PATCHES][i / 8 % PATCHES][i % 8];
        own.hold(sums);
    }

    __device__ void send(outbox<BOX_COLS> &out, corner at) const {
        out.send(d, at);
    }
};

extern "C" void solve(const half *a, const half *b, const half *c, const float *alpha,
                      const float *beta, half *d, int m, int n, int k) {
    multiply_all(product(a, b, 1, m, n, k),
                 scaled_sum{tensor_map(c, 1, m, n, 16), tensor_map(d, 1, m, n, 16), alpha, beta});
}
