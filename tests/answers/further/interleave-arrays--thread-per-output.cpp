// Even lanes read one array and odd lanes the other.
#include "gpu.h"

__global__ void zip(const float *a, const float *b, float *out, int n) {
    const int i = blockIdx.x * 512 + threadIdx.x;
    if (i >= 2 * n) return;
    if (i % 2 == 0)
        out[i] = a[i / 2];
    else
        out[i] = b[i / 2];
}

extern "C" void solve(const float *a, const float *b, float *out, int n) {
    zip<<<(2 * n + 511) / 512, 512>>>(a, b, out, n);
}
