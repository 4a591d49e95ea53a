// The last rung: 16 x 8 results a thread, with 16-byte loads and two sets of tiles.
#include "../fp32_product.h"

template <bool WHOLE> PRODUCT_KERNEL multiply(const float *a, const float *b, float *c, int n) {
    multiply_tile<WHOLE>(a, b, c, blockIdx.y * TILE, n, n, n);
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
    const dim3 grid(tiles_over(n), tiles_over(n));
    if (is_whole(n, n))
        multiply<true><<<grid, THREADS>>>(a, b, c, n);
    else
        multiply<false><<<grid, THREADS>>>(a, b, c, n);
}
