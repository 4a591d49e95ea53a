// The row waits in shared memory for its mean and variance.
#include "gpu.h"

__device__ float block_sum(float value) {
    __shared__ float parts[8];
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_xor(value, offset);
    __syncthreads();
    if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = value;
    __syncthreads();
    value = 0;
    for (int i = 0; i < 256 / warpSize; i++) value += parts[i];
    return value;
}

__global__ void normalize(const float *x, const float *gain, const float *bias, float *out,
                          int cols) {
    __shared__ float kept[4096];
    const size_t row = (size_t)blockIdx.x * cols;
    const auto at = [&](int c) { return c < 4096 ? kept[c] : x[row + c]; };
    float sum = 0, squares = 0;
    for (int c = threadIdx.x; c < min(cols, 4096); c += 256) kept[c] = x[row + c];
    for (int c = threadIdx.x; c < cols; c += 256) sum += at(c);
    const float mean = block_sum(sum) / cols;
    for (int c = threadIdx.x; c < cols; c += 256) squares += (at(c) - mean) * (at(c) - mean);
    const float scale = rsqrtf(block_sum(squares) / cols + 1e-5F);
    for (int c = threadIdx.x; c < cols; c += 256)
        out[row + c] = (at(c) - mean) * scale * gain[c] + bias[c];
}

extern "C" void solve(const float *x, const float *gain, const float *bias, float *out, int rows,
                      int cols) {
    normalize<<<rows, 256>>>(x, gain, bias, out, cols);
}
