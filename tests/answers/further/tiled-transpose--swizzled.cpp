// An exclusive or spreads a column over the banks. Each of 1024 threads moves one element.
#include "gpu.h"

__global__ void transpose(const float *in, float *out, int rows, int cols) {
    __shared__ float tile[32][32];
    const int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x, y = threadIdx.y;
    if (top + y < rows && left + x < cols) tile[y][x ^ y] = in[(top + y) * cols + left + x];
    __syncthreads();
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y ^ x];
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    transpose<<<dim3((cols + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(in, out, rows, cols);
}
