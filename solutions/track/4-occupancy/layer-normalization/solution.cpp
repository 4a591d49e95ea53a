// out = (x - mean) / sqrt(variance + epsilon) x gain + bias, row by row: 7 FLOPs for 8 bytes.
#include "gpu.h"

// A thread's columns are APART apart, a constant, so that one address serves for all of them.
enum { OWN = 16, APART = 64, MOST_THREADS = 1024, LEAST_WARP_SIZE = 32 };
constexpr float EPSILON = 1e-5F;

__device__ float warp_sum(float value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_xor(value, offset);
    return value;
}

// Every thread gets the block's sum.
__device__ float block_sum(float value, float *warp_sums) {
    const int lane = threadIdx.x % warpSize, warps = blockDim.x / warpSize;
    value = warp_sum(value);
    if (lane == 0) warp_sums[threadIdx.x / warpSize] = value;
    __syncthreads();
    return warp_sum(lane < warps ? warp_sums[lane] : 0);
}

// With the row in registers, a second pass for the variance is free, and it cannot cancel as
// mean(x^2) - mean^2 does.
__global__ void __launch_bounds__(MOST_THREADS, 1)
    layer_norm(const float *__restrict__ x, const float *__restrict__ gain,
               const float *__restrict__ bias, float *__restrict__ out, int cols) {
    __shared__ float sums[2][MOST_THREADS / LEAST_WARP_SIZE];
    const int first = threadIdx.x / APART * APART * OWN + threadIdx.x % APART, left = cols - first;
    x += blockIdx.x * cols + first, out += blockIdx.x * cols + first, gain += first, bias += first;
    float own[OWN], sum = 0, squares = 0;
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        own[i] = i * APART < left ? x[i * APART] : 0;
        sum += own[i];
    }
    const float mean = block_sum(sum, sums[0]) / cols;
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        own[i] = i * APART < left ? own[i] - mean : 0;
        squares += own[i] * own[i];
    }
    const float scale = rsqrtf(block_sum(squares, sums[1]) / cols + EPSILON);
#pragma unroll
    for (int i = 0; i < OWN; i++)
        if (i * APART < left) own[i] = own[i] * scale * gain[i * APART] + bias[i * APART];
#pragma unroll
    for (int i = 0; i < OWN; i++)
        if (i * APART < left) out[i * APART] = own[i];
}

extern "C" void solve(const float *x, const float *gain, const float *bias, float *out, int rows,
                      int cols) {
    const int threads = (cols + OWN * APART - 1) / (OWN * APART) * APART;
    layer_norm<<<rows, threads>>>(x, gain, bias, out, cols);
}
