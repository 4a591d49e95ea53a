// Tiles of 16 x 16 in shared memory, and one result a thread.
#include "gpu.h"

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float left[16][16], right[16][16];
    const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y,
              col = blockIdx.x * 16 + x;
    const size_t member = blockIdx.z;
    float sum = 0;
    for (int start = 0; start < k; start += 16) {
        left[y][x] = row < m && start + x < k ? a[(member * m + row) * k + start + x] : 0;
        right[y][x] = col < n && start + y < k ? b[(member * k + start + y) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < 16; i++) sum += left[y][i] * right[i][x];
        __syncthreads();
    }
    if (row < m && col < n) c[(member * m + row) * n + col] = sum;
}

extern "C" void solve(const float *a, const float *b, float *c, int batch, int m, int n, int k) {
    multiply<<<dim3((n + 15) / 16, (m + 15) / 16, batch), dim3(16, 16)>>>(a, b, c, m, n, k);
}
