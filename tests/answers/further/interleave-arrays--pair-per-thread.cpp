// Each thread stores its pair with two strided stores.
#include "gpu.h"

__global__ void zip(const float *a, const float *b, float *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[2 * i] = a[i];
    out[2 * i + 1] = b[i];
}

extern "C" void solve(const float *a, const float *b, float *out, int n) {
    zip<<<(n + 255) / 256, 256>>>(a, b, out, n);
}
