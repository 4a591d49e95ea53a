// A layer of blocks for each group, with 4 x 4 results a thread. Most blocks leave at once.
#include "gpu.h"

__global__ void multiply(const float *a, const float *b, const int *ends, float *c, int n, int k) {
    __shared__ float left[16][64], right[16][64];
    const int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4, group = blockIdx.z,
              end = ends[group];
    const int top = (group ? ends[group - 1] : 0) + blockIdx.y * 64, first = blockIdx.x * 64;
    if (top >= end) return;
    b += (size_t)group * k * n;
    float sums[4][4] = {};
    for (int start = 0; start < k; start += 16) {
        for (int i = t; i < 1024; i += 256) {
            left[i % 16][i / 16] = top + i / 16 < end && start + i % 16 < k
                                       ? a[(top + i / 16) * k + start + i % 16]
                                       : 0;
            right[i / 64][i % 64] = start + i / 64 < k && first + i % 64 < n
                                        ? b[(start + i / 64) * n + first + i % 64]
                                        : 0;
        }
        __syncthreads();
        for (int s = 0; s < 16; s++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sums[i][j] += left[s][y + i] * right[s][x + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (top + y + i < end && first + x + j < n)
                c[(top + y + i) * n + first + x + j] = sums[i][j];
}

extern "C" void solve(const float *a, const float *b, const int *ends, float *c, int groups, int m,
                      int n, int k) {
    multiply<<<dim3((n + 63) / 64, (m + 63) / 64, groups), 256>>>(a, b, ends, c, n, k);
}
