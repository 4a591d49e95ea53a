// A thread for each element, and an atomic for each 32 of them.
#include "gpu.h"

__global__ void add_rows(const float *in, float *out, int cols) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
    float sum = col < cols ? in[row * cols + col] : 0;
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down(sum, offset, 32);
    if (threadIdx.x % 32 == 0) atomicAdd(&out[row], sum);
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    HIP_CHECK(hipMemsetAsync(out, 0, rows * sizeof *out));
    add_rows<<<dim3((cols + 255) / 256, rows), 256>>>(in, out, cols);
}
