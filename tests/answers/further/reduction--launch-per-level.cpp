// Each launch adds up 512 values a block, until one is left.
#include "gpu.h"

__device__ float levels[(1 << 18) + (1 << 9)];

__global__ void add_up(const float *in, float *out, int n) {
    __shared__ float sums[256];
    const int t = threadIdx.x, i = blockIdx.x * 512 + t;
    sums[t] = (i < n ? in[i] : 0) + (i + 256 < n ? in[i + 256] : 0);
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (t < step) sums[t] += sums[t + step];
    }
    if (t == 0) out[blockIdx.x] = sums[0];
}

extern "C" void solve(const float *in, float *out, int n) {
    float *next;
    HIP_CHECK(hipGetSymbolAddress((void **)&next, levels));
    for (int blocks = 0; blocks != 1; in = next, n = blocks, next += blocks) {
        blocks = (n + 511) / 512;
        add_up<<<blocks, 256>>>(in, blocks == 1 ? out : next, n);
    }
}
