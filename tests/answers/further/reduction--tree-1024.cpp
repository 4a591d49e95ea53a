// One element a thread, a tree in shared memory, and an atomic for each block.
#include "gpu.h"

__global__ void add_up(const float *in, double *total, int n) {
    __shared__ float sums[1024];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned step = blockDim.x / 2; step > 0; step >>= 1) {
        if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(total, (double)sums[0]);
}

__device__ double running;

__global__ void finish(float *out) {
    *out = (float)running;
}

extern "C" void solve(const float *in, float *out, int n) {
    double *total;
    HIP_CHECK(hipGetSymbolAddress((void **)&total, running));
    HIP_CHECK(hipMemsetAsync(total, 0, sizeof *total));
    add_up<<<(n + 1023) / 1024, 1024>>>(in, total, n);
    finish<<<1, 1>>>(out);
}
