// One kernel adds, and another normalises.
#include "gpu.h"

__global__ void add(const float *x, const float *residual, float *sum, int n) {
    const int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) sum[i] = x[i] + residual[i];
}

__global__ void normalize(const float *sum, const float *gain, float *out, int cols) {
    __shared__ float parts[32];
    const size_t row = (size_t)blockIdx.x * cols;
    float squares = 0;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) squares += sum[row + c] * sum[row + c];
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        squares += __shfl_down(squares, offset);
    if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = squares;
    __syncthreads();
    squares = 0;
    for (unsigned i = 0; i < blockDim.x / warpSize; i++) squares += parts[i];
    const float scale = rsqrtf(squares / cols + 1e-5F);
    for (int c = threadIdx.x; c < cols; c += blockDim.x)
        out[row + c] = sum[row + c] * scale * gain[c];
}

extern "C" void solve(const float *x, const float *residual, const float *gain, float *sum,
                      float *out, int rows, int cols) {
    add<<<(rows * cols + 255) / 256, 256>>>(x, residual, sum, rows * cols);
    normalize<<<rows, 512>>>(sum, gain, out, cols);
}
