// A warp reads its row one word a lane at a time.
#include "gpu.h"

__global__ void add_rows(const float *in, float *out, int rows, int cols) {
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int c = threadIdx.x; row < rows && c < cols; c += blockDim.x) sum += in[row * cols + c];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down(sum, offset, 32);
    if (row < rows && threadIdx.x == 0) out[row] = sum;
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    add_rows<<<(rows + 3) / 4, dim3(32, 4)>>>(in, out, rows, cols);
}
