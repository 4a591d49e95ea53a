// A block goes over its row for the maximum, for the sum, and for the gradient.
#include "gpu.h"

enum { THREADS = 512 };

template <bool MAXIMUM> __device__ float over_block(float value) {
    __shared__ float parts[THREADS / 32];
    for (int offset = warpSize / 2; offset > 0; offset /= 2) {
        const float other = __shfl_xor(value, offset);
        value = MAXIMUM ? fmaxf(value, other) : value + other;
    }
    if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = value;
    __syncthreads();
    value = parts[0];
    for (int i = 1; i < THREADS / warpSize; i++)
        value = MAXIMUM ? fmaxf(value, parts[i]) : value + parts[i];
    return value;
}

__global__ void lose(const float *logits, const int *labels, float *loss, float *grad, int cols) {
    logits += (size_t)blockIdx.x * cols, grad += (size_t)blockIdx.x * cols;
    const int label = labels[blockIdx.x];
    float most = -3e38F, sum = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) most = fmaxf(most, logits[c]);
    most = over_block<true>(most);
    for (int c = threadIdx.x; c < cols; c += THREADS) sum += expf(logits[c] - most);
    sum = over_block<false>(sum);
    for (int c = threadIdx.x; c < cols; c += THREADS)
        grad[c] = label < 0 ? 0 : expf(logits[c] - most) / sum - (c == label);
    if (threadIdx.x == 0) loss[blockIdx.x] = label < 0 ? 0 : logf(sum) - (logits[label] - most);
}

extern "C" void solve(const float *logits, const int *labels, float *loss, float *grad, int rows,
                      int cols) {
    lose<<<rows, THREADS>>>(logits, labels, loss, grad, cols);
}
