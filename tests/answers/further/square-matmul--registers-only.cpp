// 4 x 4 results a thread, straight from global memory.
#include "gpu.h"

__global__ void multiply(const float *__restrict__ a, const float *__restrict__ b,
                         float *__restrict__ c, int n) {
    const int top = blockIdx.y * 32 + threadIdx.y * 4, left = blockIdx.x * 128 + threadIdx.x;
    float sums[4][4] = {};
    for (int k = 0; k < n; k++) {
        float down[4], across[4];
        for (int i = 0; i < 4; i++) {
            down[i] = a[min(top + i, n - 1) * n + k];
            across[i] = b[k * n + min(left + 32 * i, n - 1)];
        }
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++) sums[i][j] += down[i] * across[j];
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (top + i < n && left + 32 * j < n) c[(top + i) * n + left + 32 * j] = sums[i][j];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
    multiply<<<dim3((n + 127) / 128, (n + 31) / 32), dim3(32, 8)>>>(a, b, c, n);
}
