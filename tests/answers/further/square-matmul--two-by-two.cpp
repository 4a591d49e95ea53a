// Tiles of 32 x 32 in shared memory, and 2 x 2 results a thread.
#include "gpu.h"

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float left[32][33], right[32][33];
    const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 32, first = blockIdx.x * 32;
    float sums[2][2] = {};
    for (int start = 0; start < n; start += 32) {
        for (int r = y; r < 32; r += 16)
            for (int s = x; s < 32; s += 16) {
                left[r][s] = top + r < n && start + s < n ? a[(top + r) * n + start + s] : 0;
                right[r][s] = start + r < n && first + s < n ? b[(start + r) * n + first + s] : 0;
            }
        __syncthreads();
        for (int k = 0; k < 32; k++)
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 2; j++)
                    sums[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (top + y + 16 * i < n && first + x + 16 * j < n)
                c[(top + y + 16 * i) * n + first + x + 16 * j] = sums[i][j];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
    multiply<<<dim3((n + 31) / 32, (n + 31) / 32), dim3(16, 16)>>>(a, b, c, n);
}
