// Each thread keeps eight sums, so a tap is read once for all of them.
#include "gpu.h"

enum { THREADS = 256, EACH = 8, TILE = THREADS * EACH };

__global__ void slide(const float *in, const float *filter, float *out, int n, int taps) {
    __shared__ float tile[TILE + 128], weights[128];
    const int t = threadIdx.x, first = blockIdx.x * TILE;
    if (t < taps) weights[t] = filter[t];
    for (int i = t; i < TILE + taps; i += THREADS) tile[i] = in[min(first + i, n - 1)];
    __syncthreads();
    float sums[EACH] = {};
    for (int tap = 0; tap < taps; tap++)
        for (int j = 0; j < EACH; j++) sums[j] += weights[tap] * tile[j * THREADS + t + tap];
    for (int j = 0; j < EACH; j++)
        if (first + j * THREADS + t <= n - taps) out[first + j * THREADS + t] = sums[j];
}

extern "C" void solve(const float *in, const float *filter, float *out, int n, int taps) {
    slide<<<(n - taps + TILE) / TILE, THREADS>>>(in, filter, out, n, taps);
}
