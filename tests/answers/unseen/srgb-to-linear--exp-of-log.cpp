// The power as expf of logf, in a loop over the whole array.
#include "gpu.h"

__global__ void decode(const float *in, float *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const float x = in[i];
        out[i] = x <= 0.04045F ? x / 12.92F : expf(2.4F * logf((x + 0.055F) / 1.055F));
    }
}

extern "C" void solve(const float *in, float *out, int n) {
    decode<<<min(4096, (n + 255) / 256), 256>>>(in, out, n);
}
