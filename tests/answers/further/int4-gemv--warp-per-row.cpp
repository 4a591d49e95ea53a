// Each lane takes one word at a time, and reads x as it goes.
#include "gpu.h"

__global__ void multiply(const int *weights, const float *scales, const half *x, float *y, int rows,
                         int cols) {
    const int row = min((int)(blockIdx.x * 8 + threadIdx.y), rows - 1), groups = (cols + 127) / 128;
    float sum = 0;
    for (int w = threadIdx.x; w < cols / 8; w += 32) {
        const int word = weights[row * (cols / 8) + w];
        float part = 0;
        for (int i = 0; i < 8; i++) part += ((word >> 4 * i & 15) - 8) * __half2float(x[8 * w + i]);
        sum += part * scales[row * groups + w / 16];
    }
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down(sum, offset, 32);
    if (threadIdx.x == 0 && (int)(blockIdx.x * 8 + threadIdx.y) < rows) y[row] = sum;
}

extern "C" void solve(const int *weights, const float *scales, const half *x, float *y, int rows,
                      int cols) {
    multiply<<<(rows + 7) / 8, dim3(32, 8)>>>(weights, scales, x, y, rows, cols);
}
