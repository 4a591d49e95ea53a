// A padded tile of 16 x 16, and one element a thread.
#include "gpu.h"

__global__ void transpose(const float *in, float *out, int rows, int cols) {
    __shared__ float tile[16][17];
    const int top = blockIdx.y * 16, left = blockIdx.x * 16, x = threadIdx.x, y = threadIdx.y;
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
    __syncthreads();
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    transpose<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(in, out, rows, cols);
}
