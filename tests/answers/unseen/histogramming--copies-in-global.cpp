// No shared memory: the blocks count into 64 copies of the bins.
#include "gpu.h"

enum { COPIES = 64 };
__device__ int copies[COPIES * 8192];

__global__ void count(const int *in, int n, int bin_count) {
    int *own = copies + blockIdx.x % COPIES * bin_count;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[in[i]], 1);
}

__global__ void merge(int *bins, int bin_count) {
    const int bin = blockIdx.x * blockDim.x + threadIdx.x;
    if (bin >= bin_count) return;
    int sum = 0;
    for (int i = 0; i < COPIES; i++) {
        sum += copies[i * bin_count + bin];
        copies[i * bin_count + bin] = 0;
    }
    bins[bin] = sum;
}

extern "C" void solve(const int *in, int *bins, int n, int bin_count) {
    count<<<min(2048, (n + 255) / 256), 256>>>(in, n, bin_count);
    merge<<<(bin_count + 127) / 128, 128>>>(bins, bin_count);
}
