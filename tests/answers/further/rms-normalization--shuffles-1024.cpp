// 1024 threads go over a row twice.
#include "gpu.h"

__global__ void normalize(const float *x, const float *gain, float *out, int cols) {
    __shared__ float parts[32], scale;
    const size_t row = (size_t)blockIdx.x * cols;
    float squares = 0;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) squares += x[row + c] * x[row + c];
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        squares += __shfl_down(squares, offset);
    if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = squares;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned i = 1; i < blockDim.x / warpSize; i++) squares += parts[i];
        scale = rsqrtf(squares / cols + 1e-5F);
    }
    __syncthreads();
    for (int c = threadIdx.x; c < cols; c += blockDim.x)
        out[row + c] = x[row + c] * scale * gain[c];
}

extern "C" void solve(const float *x, const float *gain, float *out, int rows, int cols) {
    normalize<<<rows, 1024>>>(x, gain, out, cols);
}
