// A block for each row, which adds its part of dgain and dbias with atomics.
#include "gpu.h"

enum { THREADS = 256 };

__device__ float block_sum(float value) {
    __shared__ float parts[THREADS / 32];
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_xor(value, offset);
    __syncthreads();
    if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = value;
    __syncthreads();
    value = 0;
    for (int i = 0; i < THREADS / warpSize; i++) value += parts[i];
    return value;
}

__global__ void backward(const float *x, const float *gain, const float *dy, float *dx,
                         float *dgain, float *dbias, int cols) {
    x += (size_t)blockIdx.x * cols, dy += (size_t)blockIdx.x * cols,
        dx += (size_t)blockIdx.x * cols;
    const float shift = x[0];
    float sum = 0, squares = 0, plain = 0, weighted = 0;
    for (int c = threadIdx.x; c < cols; c += THREADS) sum += x[c] - shift;
    const float mean = block_sum(sum) / cols;
    for (int c = threadIdx.x; c < cols; c += THREADS) {
        const float centred = x[c] - shift - mean, g = dy[c] * gain[c];
        squares += centred * centred, plain += g, weighted += g * centred;
    }
    const float s = rsqrtf(block_sum(squares) / cols + 1e-5F);
    plain = block_sum(plain) / cols;
    weighted = block_sum(weighted) * s / cols;
    for (int c = threadIdx.x; c < cols; c += THREADS) {
        const float z = (x[c] - shift - mean) * s, slope = dy[c];
        dx[c] = s * (slope * gain[c] - plain - z * weighted);
        atomicAdd(&dgain[c], slope * z);
        atomicAdd(&dbias[c], slope);
    }
}

extern "C" void solve(const float *x, const float *gain, const float *dy, float *dx, float *dgain,
                      float *dbias, int rows, int cols) {
    HIP_CHECK(hipMemsetAsync(dgain, 0, cols * sizeof *dgain));
    HIP_CHECK(hipMemsetAsync(dbias, 0, cols * sizeof *dbias));
    backward<<<rows, THREADS>>>(x, gain, dy, dx, dgain, dbias, cols);
}
