// gemm's top rung, in which each member is a layer of the tensor maps. A box that reaches past its
// member gets zeros, not the next member's rows.
#include "../../hopper_product.h"

struct rounding {
    static constexpr bool HAS_INPUTS = false;
    CUtensorMap c;

    __device__ __forceinline__ void finish(warp_tile &own, const float *sums) const {
        own.hold(sums);
    }
    __device__ void send(outbox<BOX_COLS> &out, corner at) const { out.send(c, at); }
};

extern "C" void solve(const half *a, const half *b, half *c, int batch, int m, int n, int k) {
    multiply_all(product(a, b, batch, m, n, k), rounding{tensor_map(c, batch, m, n, 16)});
}
