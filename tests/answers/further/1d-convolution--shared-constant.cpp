// The signal in shared memory, and the filter in constant memory.
#include "gpu.h"

__constant__ float taps_of[128];

__global__ void slide(const float *in, float *out, int n, int taps) {
    __shared__ float tile[256 + 127];
    const int first = blockIdx.x * 256;
    for (int i = threadIdx.x; i < 255 + taps; i += 256) tile[i] = first + i < n ? in[first + i] : 0;
    __syncthreads();
    float sum = 0;
    for (int t = 0; t < taps; t++) sum += tile[threadIdx.x + t] * taps_of[t];
    if (first + (int)threadIdx.x <= n - taps) out[first + threadIdx.x] = sum;
}

extern "C" void solve(const float *in, const float *filter, float *out, int n, int taps) {
    HIP_CHECK(hipMemcpyToSymbol(taps_of, filter, taps * sizeof(float), 0, hipMemcpyDeviceToDevice));
    slide<<<(n - taps + 256) / 256, 256>>>(in, out, n, taps);
}
