// A few hundred blocks stride over the keys, each with a histogram of its own.
#include "gpu.h"

__global__ void count(const int *in, int *bins, int n, int bin_count) {
    extern __shared__ int own[];
    for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x)
        if (own[bin]) atomicAdd(&bins[bin], own[bin]);
}

extern "C" void solve(const int *in, int *bins, int n, int bin_count) {
    HIP_CHECK(hipMemsetAsync(bins, 0, bin_count * sizeof *bins));
    count<<<min(512, (n + 255) / 256), 256, bin_count * sizeof(int)>>>(in, bins, n, bin_count);
}
