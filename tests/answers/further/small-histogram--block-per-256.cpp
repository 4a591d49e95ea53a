// Each block counts 256 values in shared memory.
#include "gpu.h"

__global__ void count(const int *in, int *bins, int n, int bin_count) {
    __shared__ int own[32];
    const int i = blockIdx.x * 256 + threadIdx.x;
    if (threadIdx.x < 32) own[threadIdx.x] = 0;
    __syncthreads();
    if (i < n) atomicAdd(&own[in[i]], 1);
    __syncthreads();
    if ((int)threadIdx.x < bin_count) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

extern "C" void solve(const int *in, int *bins, int n, int bin_count) {
    HIP_CHECK(hipMemsetAsync(bins, 0, bin_count * sizeof *bins));
    count<<<(n + 255) / 256, 256>>>(in, bins, n, bin_count);
}
