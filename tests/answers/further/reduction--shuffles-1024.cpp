// Four elements a thread, shuffles, and an atomic for each large block.
#include "gpu.h"

__device__ float warp_sum(float value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down(value, offset);
    return value;
}

__global__ void add_up(const float *in, float *out, int n) {
    __shared__ float parts[32];
    float sum = 0;
    for (int j = 0; j < 4; j++) {
        const int i = (blockIdx.x * 4 + j) * 1024 + threadIdx.x;
        if (i < n) sum += in[i];
    }
    sum = warp_sum(sum);
    if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x >= (unsigned)warpSize) return;
    sum = warp_sum(threadIdx.x < 1024U / warpSize ? parts[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(out, sum);
}

extern "C" void solve(const float *in, float *out, int n) {
    HIP_CHECK(hipMemsetAsync(out, 0, sizeof *out));
    add_up<<<(n + 4095) / 4096, 1024>>>(in, out, n);
}
