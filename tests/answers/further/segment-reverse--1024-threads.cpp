// The segment still goes through shared memory, with the largest block.
#include "gpu.h"

__global__ void reverse(const float *in, float *out, int n, int segment) {
    __shared__ float kept[8192];
    const int first = blockIdx.x * segment, length = min(segment, n - first);
    for (int i = threadIdx.x; i < length; i += blockDim.x) kept[i] = in[first + i];
    __syncthreads();
    for (int i = threadIdx.x; i < length; i += blockDim.x) out[first + i] = kept[length - 1 - i];
}

extern "C" void solve(const float *in, float *out, int n, int segment) {
    reverse<<<(n + segment - 1) / segment, 1024>>>(in, out, n, segment);
}
