// Tiles of 128 x 64, with 8 x 4 results a thread, and clamped loads.
#include "gpu.h"

enum { HEIGHT = 128, WIDTH = 64, DEPTH = 8 };

__global__ void __launch_bounds__(256)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ __align__(16) float left[DEPTH][HEIGHT + 4], right[DEPTH][WIDTH];
    const int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 8, top = blockIdx.y * HEIGHT,
              first = blockIdx.x * WIDTH;
    float sums[8][4] = {};
    for (int start = 0; start < k; start += DEPTH) {
        for (int j = 0; j < 4; j++) {
            const int row = t / DEPTH + 32 * j, at = start + t % DEPTH;
            const float value = a[min(top + row, m - 1) * k + min(at, k - 1)];
            left[t % DEPTH][row] = at < k ? value : 0;
        }
        for (int j = 0; j < 2; j++)
            right[t / WIDTH + 4 * j][t % WIDTH] =
                b[min(start + t / WIDTH + 4 * j, k - 1) * n + min(first + t % WIDTH, n - 1)];
        __syncthreads();
#pragma unroll
        for (int s = 0; s < DEPTH; s++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++) sums[i][j] += left[s][y + i] * right[s][x + j];
        __syncthreads();
    }
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++)
            if (top + y + i < m && first + x + j < n)
                c[(top + y + i) * n + first + x + j] = sums[i][j];
}

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<dim3((n + WIDTH - 1) / WIDTH, (m + HEIGHT - 1) / HEIGHT), 256>>>(a, b, c, m, n, k);
}
