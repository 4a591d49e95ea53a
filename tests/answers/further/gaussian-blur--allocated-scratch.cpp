// Two passes, with the image between them in memory from hipMalloc.
#include "gpu.h"

template <bool DOWN>
__global__ void pass(const float *__restrict__ in, const float *__restrict__ weights,
                     float *__restrict__ out, int rows, int cols, int radius) {
    const int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += weights[i + radius] * (DOWN ? in[min(max(row + i, 0), rows - 1) * cols + col]
                                           : in[row * cols + min(max(col + i, 0), cols - 1)]);
    out[row * cols + col] = sum;
}

extern "C" void solve(const float *in, const float *weights, float *out, int rows, int cols,
                      int radius) {
    const dim3 grid((cols + 31) / 32, (rows + 7) / 8), block(32, 8);
    float *between;
    HIP_CHECK(hipMalloc(&between, (size_t)rows * cols * sizeof *between));
    pass<false><<<grid, block>>>(in, weights, between, rows, cols, radius);
    pass<true><<<grid, block>>>(between, weights, out, rows, cols, radius);
    HIP_CHECK(hipFree(between));
}
