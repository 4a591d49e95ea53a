// The k largest of each row, in one read. A warp keeps the best so far as a sorted list, one entry
// in each lane. Nearly every value loses to the kth, and costs one comparison.
#include "gpu.h"

enum { THREADS = 64, LOADS = 16 };

struct entry {
    float value;
    int column;
};

// Columns come in order, so a new value loses a tie. An empty entry is a NaN, and loses to all.
__device__ bool beats(float added, float held) {
    return !(added <= held);
}

// All lanes hold the same `added`. Those that it beats move up one, and it takes the gap.
__device__ entry insert(entry own, entry added, int lane) {
    const entry better = {__shfl_up(own.value, 1), __shfl_up(own.column, 1)};
    const entry next = lane > 0 && beats(added.value, better.value) ? better : added;
    return beats(added.value, own.value) ? next : own;
}

// A block's threads are one warp on AMD, and two on NVIDIA.
__global__ void __launch_bounds__(THREADS)
    top_k(const float *__restrict__ in, float *values, int *indices, int rows, int cols, int k) {
    const int lane = threadIdx.x % warpSize, row = (blockIdx.x * THREADS + threadIdx.x) / warpSize;
    if (row >= rows) return;
    in += (size_t)row * cols;
    entry own = {NAN, 0};
    float kth = NAN;
    for (int start = 0; start < cols; start += LOADS * warpSize) {
        float loaded[LOADS];
        const float *first = in + start + lane;
        if (start + LOADS * warpSize <= cols) {
#pragma unroll
            for (int i = 0; i < LOADS; i++) loaded[i] = gpu_load_streaming(first + i * warpSize);
        } else {
#pragma unroll
            for (int i = 0; i < LOADS; i++)
                loaded[i] = i * warpSize < cols - start - lane ? first[i * warpSize] : -INFINITY;
        }
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            unsigned long long hopeful = __ballot(beats(loaded[i], kth));
            if (!hopeful) continue;
            for (; hopeful; hopeful &= hopeful - 1) {
                const int from = __ffsll((long long)hopeful) - 1;
                own = insert(own, {__shfl(loaded[i], from), start + i * warpSize + from}, lane);
            }
            kth = __shfl(own.value, k - 1);
        }
    }
    if (lane >= k) return;
    values[row * k + lane] = own.value;
    indices[row * k + lane] = own.column;
}

extern "C" void solve(const float *in, float *values, int *indices, int rows, int cols, int k) {
    int device = 0, lanes = 0;
    HIP_CHECK(hipGetDevice(&device));
    HIP_CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device));
    top_k<<<(rows * lanes + THREADS - 1) / THREADS, THREADS>>>(in, values, indices, rows, cols, k);
}
