// A block for each row. A thread takes a word, and its eight values of x in one load.
#include "gpu.h"

enum { THREADS = 128 };

__global__ void multiply(const int *weights, const float *scales, const half *x, float *y,
                         int cols) {
    __shared__ float sums[THREADS];
    const int t = threadIdx.x, row = blockIdx.x, groups = (cols + 127) / 128;
    float sum = 0;
    for (int w = t; w < cols / 8; w += THREADS) {
        const int word = weights[row * (cols / 8) + w];
        const uint4 packed = ((const uint4 *)x)[w];
        const half *values = (const half *)&packed;
        float part = 0;
        for (int i = 0; i < 8; i++) part += ((word >> 4 * i & 15) - 8) * __half2float(values[i]);
        sum += part * scales[row * groups + w / 16];
    }
    sums[t] = sum;
    for (int step = THREADS / 2; step > 0; step /= 2) {
        __syncthreads();
        if (t < step) sums[t] += sums[t + step];
    }
    if (t == 0) y[row] = sums[0];
}

extern "C" void solve(const int *weights, const float *scales, const half *x, float *y, int rows,
                      int cols) {
    multiply<<<rows, THREADS>>>(weights, scales, x, y, cols);
}
