// The blocks add to eight copies of the slots, which a second kernel adds up.
#include "gpu.h"

enum { COPIES = 8 };
__device__ float copies[COPIES << 18];

__global__ void clear(int count) {
    const int i = blockIdx.x * 256 + threadIdx.x;
    if (i < count) copies[i] = 0;
}

__global__ void scatter(const float *values, const int *index, int n, int slots) {
    const int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) atomicAdd(&copies[blockIdx.x % COPIES * slots + index[i]], values[i]);
}

__global__ void gather(float *out, int slots) {
    const int slot = blockIdx.x * 256 + threadIdx.x;
    if (slot >= slots) return;
    float sum = 0;
    for (int i = 0; i < COPIES; i++) sum += copies[i * slots + slot];
    out[slot] = sum;
}

extern "C" void solve(const float *values, const int *index, float *out, int n, int slots) {
    clear<<<(COPIES * slots + 255) / 256, 256>>>(COPIES * slots);
    scatter<<<(n + 255) / 256, 256>>>(values, index, n, slots);
    gather<<<(slots + 255) / 256, 256>>>(out, slots);
}
