// Tiles of 128 x 64 on the matrix cores, with the next one fetched meanwhile.
#include "gpu.h"
#include "tile.h"

enum { HEIGHT = 128, WIDTH = 64, DEPTH = 32, WAVES = 4 };

__global__ void multiply(const half *a, const half *b, const half *c, const float *alpha,
                         const float *beta, half *d, int m, int n, int k) {
    __shared__ __align__(16) half left[2][HEIGHT][DEPTH + 8], right[2][DEPTH][WIDTH + 8];
    const int t = threadIdx.x, own = t / TILE_LANES * 32, top = blockIdx.y * HEIGHT,
              first = blockIdx.x * WIDTH;
    const auto fetch = [&](int start) {
        const int stage = start / DEPTH % 2;
        for (int i = t; i < HEIGHT * DEPTH / 8; i += WAVES * TILE_LANES) {
            const int r = i / 4, s = i % 4 * 8;
            const bool is_inside = top + r < m && start + s < k;
            tile_fetch(&left[stage][r][s], is_inside ? a + (top + r) * k + start + s : a,
                       is_inside);
        }
        for (int i = t; i < DEPTH * WIDTH / 8; i += WAVES * TILE_LANES) {
            const int r = i / 8, s = i % 8 * 8;
            const bool is_inside = start + r < k && first + s < n;
            tile_fetch(&right[stage][r][s], is_inside ? b + (start + r) * n + first + s : b,
                       is_inside);
        }
        tile_commit();
    };
    tile_sums sums[2][4] = {};
    fetch(0);
    for (int start = 0; start < k; start += DEPTH) {
        tile_wait<0>();
        __syncthreads();
        if (start + DEPTH < k) fetch(start + DEPTH);
        const int stage = start / DEPTH % 2;
        for (int s = 0; s < DEPTH; s += 16) {
            const tile_a upper = tile_load_a(&left[stage][own][s], DEPTH + 8),
                         lower = tile_load_a(&left[stage][own + 16][s], DEPTH + 8);
            for (int j = 0; j < 4; j++) {
                const tile_b across = tile_load_b(&right[stage][s][16 * j], WIDTH + 8);
                tile_multiply(sums[0][j], upper, across);
                tile_multiply(sums[1][j], lower, across);
            }
        }
    }
#pragma unroll
    for (int tile = 0; tile < 8; tile++)
        for (int i = 0; i < TILE_OWN_ROWS; i++)
            for (int j = 0; j < TILE_OWN_COLS; j++) {
                const int row = top + own + tile / 4 * 16 + tile_row(i),
                          col = first + tile % 4 * 16 + tile_col(j);
                if (row < m && col < n)
                    d[row * n + col] = __float2half(*alpha * sums[tile / 4][tile % 4].at[i][j] +
                                                    *beta * __half2float(c[row * n + col]));
            }
}

extern "C" void solve(const half *a, const half *b, const half *c, const float *alpha,
                      const float *beta, half *d, int m, int n, int k) {
    multiply<<<dim3((n + WIDTH - 1) / WIDTH, (m + HEIGHT - 1) / HEIGHT), WAVES * TILE_LANES>>>(
        a, b, c, alpha, beta, d, m, n, k);
}
