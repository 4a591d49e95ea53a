// threadIdx.x goes down the rows.
#include "gpu.h"

__global__ void step(const float *in, float *out, int rows, int cols) {
    const int row = blockIdx.x * 16 + threadIdx.x, col = blockIdx.y * 16 + threadIdx.y,
              at = row * cols + col;
    if (row >= rows || col >= cols) return;
    const bool is_edge = row == 0 || col == 0 || row == rows - 1 || col == cols - 1;
    out[at] = is_edge ? in[at] : 0.25F * (in[at - cols] + in[at + cols] + in[at - 1] + in[at + 1]);
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    step<<<dim3((rows + 15) / 16, (cols + 15) / 16), dim3(16, 16)>>>(in, out, rows, cols);
}
