// Every thread of a modest grid adds its own sum to the result.
#include "gpu.h"

__device__ double total;

__global__ void dot(const float *a, const float *b, int n) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    atomicAdd(&total, (double)sum);
}

__global__ void finish(float *out) {
    *out = (float)total;
    total = 0;
}

extern "C" void solve(const float *a, const float *b, float *out, int n) {
    dot<<<min(1024, (n + 255) / 256), 256>>>(a, b, n);
    finish<<<1, 1>>>(out);
}
