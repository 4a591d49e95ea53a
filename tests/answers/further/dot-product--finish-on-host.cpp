// Each block leaves a partial sum, and the host adds those up.
#include "gpu.h"

enum { THREADS = 256, BLOCKS = 2048 };
__device__ float partial[BLOCKS];

__global__ void dot(const float *a, const float *b, int n) {
    __shared__ float sums[THREADS];
    float sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        sum += a[i] * b[i];
    sums[threadIdx.x] = sum;
    for (unsigned step = THREADS / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    if (threadIdx.x == 0) partial[blockIdx.x] = sums[0];
}

extern "C" void solve(const float *a, const float *b, float *out, int n) {
    const int blocks = min((int)BLOCKS, (n + THREADS - 1) / THREADS);
    float sums[BLOCKS];
    double total = 0;
    dot<<<blocks, THREADS>>>(a, b, n);
    HIP_CHECK(hipMemcpyFromSymbol(sums, partial, blocks * sizeof *sums));
    for (int i = 0; i < blocks; i++) total += sums[i];
    const float rounded = (float)total;
    HIP_CHECK(hipMemcpy(out, &rounded, sizeof rounded, hipMemcpyHostToDevice));
}
