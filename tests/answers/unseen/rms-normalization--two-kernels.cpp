// One kernel finds each row's scale, and another applies it, an element a thread.
#include "gpu.h"

__device__ float scales[16384];

__global__ void find_scales(const float *x, int cols) {
    __shared__ float sums[128];
    const int t = threadIdx.x;
    float sum = 0;
    for (int c = t; c < cols; c += 128) sum += x[blockIdx.x * cols + c] * x[blockIdx.x * cols + c];
    sums[t] = sum;
    for (int step = 64; step > 0; step /= 2) {
        __syncthreads();
        if (t < step) sums[t] += sums[t + step];
    }
    if (t == 0) scales[blockIdx.x] = rsqrtf(sums[0] / cols + 1e-5F);
}

__global__ void apply(const float *x, const float *gain, float *out, int cols) {
    const int c = blockIdx.x * blockDim.x + threadIdx.x, at = blockIdx.y * cols + c;
    if (c < cols) out[at] = x[at] * scales[blockIdx.y] * gain[c];
}

extern "C" void solve(const float *x, const float *gain, float *out, int rows, int cols) {
    find_scales<<<rows, 128>>>(x, cols);
    apply<<<dim3((cols + 511) / 512, rows), 512>>>(x, gain, out, cols);
}
