// The fast power function, and one value a thread.
#include "gpu.h"

__global__ void decode(const float *in, float *out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float x = in[i];
    out[i] = x <= 0.04045F ? x / 12.92F : __powf((x + 0.055F) / 1.055F, 2.4F);
}

extern "C" void solve(const float *in, float *out, int n) {
    decode<<<(n + 511) / 512, 512>>>(in, out, n);
}
