// 1024 threads a row, and a tree in shared memory for each of the two sums.
#include "gpu.h"

enum { THREADS = 1024 };

__device__ float block_sum(float value) {
    __shared__ float sums[THREADS];
    __syncthreads();
    sums[threadIdx.x] = value;
    for (unsigned step = THREADS / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    __syncthreads();
    return sums[0];
}

__global__ void normalize(const float *x, const float *gain, const float *bias, float *out,
                          int cols) {
    const size_t row = (size_t)blockIdx.x * cols;
    float sum = 0, squares = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) sum += x[row + c];
    const float mean = block_sum(sum) / cols;
    for (int c = threadIdx.x; c < cols; c += THREADS)
        squares += (x[row + c] - mean) * (x[row + c] - mean);
    const float scale = rsqrtf(block_sum(squares) / cols + 1e-5F);
    for (int c = threadIdx.x; c < cols; c += THREADS)
        out[row + c] = (x[row + c] - mean) * scale * gain[c] + bias[c];
}

extern "C" void solve(const float *x, const float *gain, const float *bias, float *out, int rows,
                      int cols) {
    normalize<<<rows, THREADS>>>(x, gain, bias, out, cols);
}
