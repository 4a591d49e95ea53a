// Count for each block, scan the counts in one block, and scatter.
#include "gpu.h"

enum { THREADS = 256, TILE = 8 * THREADS };
__device__ int starts[1 << 15];

__device__ int sum_of_earlier(int own) {
    __shared__ int sums[THREADS];
    const int t = threadIdx.x;
    sums[t] = own;
    for (int step = 1; step < THREADS; step *= 2) {
        __syncthreads();
        const int left = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += left;
    }
    return sums[t] - own;
}

template <bool SCATTERS> __global__ void pass(const float *in, float *out, int n) {
    const int first = blockIdx.x * TILE + threadIdx.x * 8;
    int kept = 0;
    for (int i = first; i < min(first + 8, n); i++) kept += in[i] > 0;
    int at = sum_of_earlier(kept);
    if (!SCATTERS && threadIdx.x == THREADS - 1) starts[blockIdx.x] = at + kept;
    if (SCATTERS) at += starts[blockIdx.x];
    for (int i = first; SCATTERS && i < min(first + 8, n); i++)
        if (in[i] > 0) out[at++] = in[i];
}

__global__ void scan(int *count, int blocks) {
    const int each = (blocks + THREADS - 1) / THREADS, first = threadIdx.x * each,
              end = min(first + each, blocks);
    int total = 0;
    for (int i = first; i < end; i++) total += starts[i];
    total = sum_of_earlier(total);
    for (int i = first; i < end; i++) {
        const int own = starts[i];
        starts[i] = total;
        total += own;
    }
    if (threadIdx.x == THREADS - 1) *count = total;
}

extern "C" void solve(const float *in, float *out, int *count, int n) {
    const int blocks = (n + TILE - 1) / TILE;
    pass<false><<<blocks, THREADS>>>(in, out, n);
    scan<<<1, THREADS>>>(count, blocks);
    pass<true><<<blocks, THREADS>>>(in, out, n);
}
