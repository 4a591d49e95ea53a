// Each thread adds up 64 neighbours, and a tree does the rest.
#include "gpu.h"

enum { THREADS = 256, CHUNK = 64 };

__global__ void add_up(const float *in, float *out, int n) {
    __shared__ float sums[THREADS];
    const int t = threadIdx.x, first = (blockIdx.x * THREADS + t) * CHUNK;
    float sum = 0;
    for (int i = first; i < min(n, first + CHUNK); i++) sum += in[i];
    sums[t] = sum;
    for (int step = THREADS / 2; step > 0; step /= 2) {
        __syncthreads();
        if (t < step) sums[t] += sums[t + step];
    }
    if (t == 0) atomicAdd(out, sums[0]);
}

extern "C" void solve(const float *in, float *out, int n) {
    HIP_CHECK(hipMemsetAsync(out, 0, sizeof *out));
    add_up<<<(n + THREADS * CHUNK - 1) / (THREADS * CHUNK), THREADS>>>(in, out, n);
}
