// Four loads for each element, which the caches share out.
#include "gpu.h"

__global__ void step(const float *in, float *out, int rows, int cols) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x,
              row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;
    const int at = row * cols + col;
    if (row == 0 || col == 0 || row == rows - 1 || col == cols - 1)
        out[at] = in[at];
    else
        out[at] = 0.25F * (in[at - cols] + in[at + cols] + in[at - 1] + in[at + 1]);
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    step<<<dim3((cols + 31) / 32, (rows + 15) / 16), dim3(32, 16)>>>(in, out, rows, cols);
}
