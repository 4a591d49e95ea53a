// Each block sweeps up and down a tree, and the blocks' totals are scanned in the same way.
#include "gpu.h"

enum { THREADS = 512, TILE = 2 * THREADS };
__device__ int totals[(1 << 16) + (1 << 6) + 2];

__global__ void scan(const int *in, int *out, int *ends, int n) {
    __shared__ int tree[TILE];
    const int t = threadIdx.x, first = blockIdx.x * TILE;
    for (int i = t; i < TILE; i += THREADS) tree[i] = first + i < n ? in[first + i] : 0;
    for (int stride = 1; stride <= THREADS; stride *= 2) {
        __syncthreads();
        const int i = (t + 1) * 2 * stride - 1;
        if (i < TILE) tree[i] += tree[i - stride];
    }
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        __syncthreads();
        const int i = (t + 1) * 2 * stride - 1;
        if (i + stride < TILE) tree[i + stride] += tree[i];
    }
    __syncthreads();
    for (int i = t; i < TILE; i += THREADS)
        if (first + i < n) out[first + i] = tree[i];
    if (t == 0) ends[blockIdx.x] = tree[TILE - 1];
}

__global__ void add_ends(int *out, const int *ends, int n) {
    const int i = (blockIdx.x + 1) * TILE + threadIdx.x;
    if (i < n) out[i] += ends[blockIdx.x];
}

static void scan_all(const int *in, int *out, int *ends, int n) {
    const int blocks = (n + TILE - 1) / TILE;
    scan<<<blocks, THREADS>>>(in, out, ends, n);
    if (blocks == 1) return;
    scan_all(ends, ends, ends + blocks, blocks);
    add_ends<<<blocks - 1, TILE>>>(out, ends, n);
}

extern "C" void solve(const int *in, int *out, int n) {
    int *ends;
    HIP_CHECK(hipGetSymbolAddress((void **)&ends, totals));
    scan_all(in, out, ends, n);
}
