// Each row's loss, and its gradient softmax - one-hot: a softmax's 8 bytes an element, and no more.
#include "gpu.h"

enum { OWN = 16, MOST_THREADS = 1024, LEAST_WARP_SIZE = 32, MOST_WARP_SIZE = 64 };

// Every thread gets the block's values, all combined.
template <typename Combine>
__device__ float over_block(float value, float *of_warps, Combine combine) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value = combine(value, __shfl_xor(value, offset));
    if (threadIdx.x % warpSize == 0) of_warps[threadIdx.x / warpSize] = value;
    __syncthreads();
    value = of_warps[0];
    for (int warp = 1; warp < (int)blockDim.x / warpSize; warp++)
        value = combine(value, of_warps[warp]);
    return value;
}

// A block holds one row in its registers, so the probabilities never reach memory.
__global__ void __launch_bounds__(MOST_THREADS)
    cross_entropy(const float *__restrict__ logits, const int *__restrict__ labels,
                  float *__restrict__ loss, float *__restrict__ grad, int cols) {
    __shared__ float maxima[MOST_THREADS / LEAST_WARP_SIZE], sums[MOST_THREADS / LEAST_WARP_SIZE];
    // A constant step lets all of a thread's accesses share one address in its registers.
    const int t = threadIdx.x,
              first = t / MOST_WARP_SIZE * MOST_WARP_SIZE * OWN + t % MOST_WARP_SIZE;
    const int start = blockIdx.x * cols + first, left = cols - first;
    const int label = labels[blockIdx.x];
    float own[OWN], largest = -INFINITY, sum = 0;
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        const int step = i * MOST_WARP_SIZE;
        own[i] = step < left ? logits[start + step] : -INFINITY;
        largest = fmaxf(largest, own[i]);
    }
    const bool is_padding = label < 0;
    const float chosen = is_padding ? 0 : logits[blockIdx.x * cols + label];
    largest = over_block(largest, maxima, [](float a, float b) { return fmaxf(a, b); });
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        own[i] = __expf(own[i] - largest);
        sum += own[i];
    }
    sum = over_block(sum, sums, [](float a, float b) { return a + b; });
    const float scale = is_padding ? 0 : 1 / sum;
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        const int step = i * MOST_WARP_SIZE;
        if (step < left)
            grad[start + step] = own[i] * scale - (step == label - first ? 1.0F : 0.0F);
    }
    // The sum is at least 1, so its logarithm is safe where a probability's is not.
    if (t == 0) loss[blockIdx.x] = is_padding ? 0 : logf(sum) + (largest - chosen);
}

extern "C" void solve(const float *logits, const int *labels, float *loss, float *grad, int rows,
                      int cols) {
    const int warps = (cols + OWN * MOST_WARP_SIZE - 1) / (OWN * MOST_WARP_SIZE);
    cross_entropy<<<rows, warps * MOST_WARP_SIZE>>>(logits, labels, loss, grad, cols);
}
