// A warp counts what it keeps of 4096 values, one block scans the counts, and the warp goes over
// them again.
#include "gpu.h"

enum { SPAN = 4096, THREADS = 256 };
__device__ int starts[(1 << 26) / SPAN];

template <bool WRITES> __global__ void pass(const float *in, float *out, int n) {
    const int span = (blockIdx.x * THREADS + threadIdx.x) / warpSize, lane = threadIdx.x % warpSize;
    if (span * SPAN >= n) return;
    int at = WRITES ? starts[span] : 0;
    for (int first = span * SPAN; first < min(n, (span + 1) * SPAN); first += warpSize) {
        const float value = first + lane < n ? in[first + lane] : 0;
        const unsigned long long kept = __ballot(value > 0);
        if (WRITES && value > 0) out[at + __popcll(kept & ((1ULL << lane) - 1))] = value;
        at += __popcll(kept);
    }
    if (!WRITES && lane == 0) starts[span] = at;
}

__global__ void scan(int *count, int spans) {
    __shared__ int totals[THREADS];
    const int t = threadIdx.x, each = (spans + THREADS - 1) / THREADS,
              end = min((t + 1) * each, spans);
    int total = 0;
    for (int i = t * each; i < end; i++) total += starts[i];
    totals[t] = total;
    __syncthreads();
    total = 0;
    for (int i = 0; i < t; i++) total += totals[i];
    for (int i = t * each; i < end; i++) {
        const int own = starts[i];
        starts[i] = total;
        total += own;
    }
    if (t == THREADS - 1) *count = total;
}

extern "C" void solve(const float *in, float *out, int *count, int n) {
    int lanes;
    HIP_CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
    const int spans = (n + SPAN - 1) / SPAN, blocks = (spans * lanes + THREADS - 1) / THREADS;
    pass<false><<<blocks, THREADS>>>(in, out, n);
    scan<<<1, THREADS>>>(count, spans);
    pass<true><<<blocks, THREADS>>>(in, out, n);
}
