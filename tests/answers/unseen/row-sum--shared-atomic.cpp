// Every thread of a row's block adds its sum to one word of shared memory.
#include "gpu.h"

__global__ void add_rows(const float *in, float *out, int cols) {
    __shared__ float total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    float sum = 0;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += in[blockIdx.x * cols + c];
    atomicAdd(&total, sum);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    add_rows<<<rows, 128>>>(in, out, cols);
}
