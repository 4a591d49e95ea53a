// bins[v] = how many inputs are v: no FLOPs and 4 bytes read each, so the read roof is the limit.
#include "gpu.h"

enum { THREADS = 512, BLOCKS_AN_SM = 4, LOADS = 4, MOST_BINS = 32 };

// Each block counts in its own shared memory, and adds to the global bins once, at the end.
__global__ void __launch_bounds__(THREADS)
    count_values(const int *in, int *bins, int n, int bin_count) {
    __shared__ int own[MOST_BINS];
    if (threadIdx.x < MOST_BINS) own[threadIdx.x] = 0;
    __syncthreads();

    const int groups = n / 4, start = blockIdx.x * THREADS * LOADS + threadIdx.x;
    for (int first = start; first < groups; first += gridDim.x * THREADS * LOADS) {
        uint4 values[LOADS];
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            values[i] =
                gpu_load_streaming((const uint4 *)in + min(first + i * THREADS, groups - 1));
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            if (first + i * THREADS >= groups) break;
            atomicAdd(&own[values[i].x], 1);
            atomicAdd(&own[values[i].y], 1);
            atomicAdd(&own[values[i].z], 1);
            atomicAdd(&own[values[i].w], 1);
        }
    }
    if (start < n % 4) atomicAdd(&own[in[4 * groups + start]], 1); // the last few
    __syncthreads();
    if ((int)threadIdx.x < bin_count) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

// No more blocks than the GPU holds at once, since each ends with atomics on the same few words.
extern "C" void solve(const int *in, int *bins, int n, int bin_count) {
    const int needed = (n + 4 * THREADS * LOADS - 1) / (4 * THREADS * LOADS);
    int device = 0, units = 0;
    HIP_CHECK(hipGetDevice(&device));
    HIP_CHECK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
    HIP_CHECK(hipMemsetAsync(bins, 0, bin_count * sizeof *bins));
    count_values<<<min(needed, BLOCKS_AN_SM * units), THREADS>>>(in, bins, n, bin_count);
}
