// One pass keeps a running maximum and sum, and a second writes.
#include "gpu.h"

enum { THREADS = 128 };

__global__ void softmax(const float *in, float *out, int cols) {
    __shared__ float maxima[THREADS], sums[THREADS];
    const size_t row = (size_t)blockIdx.x * cols;
    float most = -3e38F, sum = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) {
        const float value = in[row + c], next = fmaxf(most, value);
        sum = sum * expf(most - next) + expf(value - next);
        most = next;
    }
    maxima[threadIdx.x] = most;
    sums[threadIdx.x] = sum;
    __syncthreads();
    for (int i = 0; i < THREADS; i++) most = fmaxf(most, maxima[i]);
    sum = 0;
    for (int i = 0; i < THREADS; i++) sum += sums[i] * expf(maxima[i] - most);
    for (int c = threadIdx.x; c < cols; c += THREADS) out[row + c] = expf(in[row + c] - most) / sum;
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    softmax<<<rows, THREADS>>>(in, out, cols);
}
