// A warp votes on each bin, and lane b keeps the count of bin b.
#include "gpu.h"

__global__ void count(const int *in, int *bins, int n, int bin_count) {
    const int lane = threadIdx.x % warpSize;
    int own = 0;
    for (int first = blockIdx.x * 256; first < n; first += gridDim.x * 256) {
        const int value = first + (int)threadIdx.x < n ? in[first + threadIdx.x] : -1;
        for (int bin = 0; bin < bin_count; bin++) {
            const int votes = __popcll(__ballot(value == bin));
            if (lane == bin) own += votes;
        }
    }
    if (lane < bin_count) atomicAdd(&bins[lane], own);
}

extern "C" void solve(const int *in, int *bins, int n, int bin_count) {
    HIP_CHECK(hipMemsetAsync(bins, 0, bin_count * sizeof *bins));
    count<<<min(1024, (n + 255) / 256), 256>>>(in, bins, n, bin_count);
}
