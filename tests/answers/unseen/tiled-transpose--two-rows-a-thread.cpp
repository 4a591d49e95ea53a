// The tile is padded, and a block of 32 x 16 moves it.
#include "gpu.h"

__global__ void transpose(const float *in, float *out, int rows, int cols) {
    __shared__ float tile[32][33];
    const int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    transpose<<<dim3((cols + 31) / 32, (rows + 31) / 32), dim3(32, 16)>>>(in, out, rows, cols);
}
