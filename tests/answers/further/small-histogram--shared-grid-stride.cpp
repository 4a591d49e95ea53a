// A thousand blocks stride over the values, and count in shared memory.
#include "gpu.h"

__global__ void count(const int *in, int *bins, int n, int bin_count) {
    __shared__ int own[32];
    if (threadIdx.x < 32) own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();
    if ((int)threadIdx.x < bin_count) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

extern "C" void solve(const int *in, int *bins, int n, int bin_count) {
    HIP_CHECK(hipMemsetAsync(bins, 0, bin_count * sizeof *bins));
    count<<<min(1024, (n + 255) / 256), 256>>>(in, bins, n, bin_count);
}
