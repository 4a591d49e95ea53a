// bins[v] = how many inputs are v: no FLOPs and 4 bytes read each, so the read roof is the limit.
#include "gpu.h"

enum { THREADS = 1024, BLOCKS_AN_SM = 2, LOADS = 2, MOST_BINS = 32, SPARE = MOST_BINS };

// Each block counts in its own shared memory, and adds to the global bins once, at the end.
__global__ void __launch_bounds__(THREADS)
    count_values(const int *in, int *bins, int n, int bin_count) {
    __shared__ int own[MOST_BINS + 1];
    if (threadIdx.x <= SPARE) own[threadIdx.x] = 0;
    __syncthreads();

    const int groups = n / 4, start = blockIdx.x * THREADS * LOADS + threadIdx.x;
    for (int first = start; first < groups; first += gridDim.x * THREADS * LOADS) {
        // Past the end it counts in a spare bin. With a `break` among the atomics, the compiler
        // would move each load down to its use, and leave only one in flight.
        uint4 values[LOADS];
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            const int group = first + i * THREADS;
            values[i] = group < groups ? gpu_load_streaming((const uint4 *)in + group)
                                       : make_uint4(SPARE, SPARE, SPARE, SPARE);
        }
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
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
