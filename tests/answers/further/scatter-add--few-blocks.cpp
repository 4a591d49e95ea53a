// A block for each SM strides over the values.
#include "gpu.h"

__global__ void scatter(const float *values, const int *index, float *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&out[index[i]], values[i]);
}

extern "C" void solve(const float *values, const int *index, float *out, int n, int slots) {
    HIP_CHECK(hipMemsetAsync(out, 0, slots * sizeof *out));
    scatter<<<min(128, (n + 255) / 256), 256>>>(values, index, out, n);
}
