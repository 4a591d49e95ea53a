// A tile of 32 x 32 with its halo, and the filter, in shared memory.
#include "gpu.h"

__global__ void slide(const float *in, const float *filter, float *out, int rows, int cols,
                      int size) {
    __shared__ float tile[40][40], weights[81];
    const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 32, left = blockIdx.x * 32;
    if (y * 32 + x < size * size) weights[y * 32 + x] = filter[y * 32 + x];
    for (int r = y; r < 31 + size; r += 32)
        for (int c = x; c < 31 + size; c += 32) {
            const int row = top + r - size / 2, col = left + c - size / 2;
            tile[r][c] =
                row >= 0 && row < rows && col >= 0 && col < cols ? in[row * cols + col] : 0;
        }
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) sum += tile[y + i][x + j] * weights[i * size + j];
    if (top + y < rows && left + x < cols) out[(top + y) * cols + left + x] = sum;
}

extern "C" void solve(const float *in, const float *filter, float *out, int rows, int cols,
                      int size) {
    slide<<<dim3((cols + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(in, filter, out, rows, cols,
                                                                      size);
}
