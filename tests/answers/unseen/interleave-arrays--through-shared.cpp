// Both halves meet in shared memory, so that every access is coalesced.
#include "gpu.h"

enum { THREADS = 512 };

__global__ void zip(const float *a, const float *b, float *out, int n) {
    __shared__ float pairs[2 * THREADS];
    const int t = threadIdx.x, first = blockIdx.x * THREADS;
    if (first + t < n) pairs[2 * t] = a[first + t], pairs[2 * t + 1] = b[first + t];
    __syncthreads();
    for (int i = t; i < 2 * THREADS && 2 * first + i < 2 * n; i += THREADS)
        out[2 * first + i] = pairs[i];
}

extern "C" void solve(const float *a, const float *b, float *out, int n) {
    zip<<<(n + THREADS - 1) / THREADS, THREADS>>>(a, b, out, n);
}
