// Coalesced, but with only a thread for each column.
#include "gpu.h"

__global__ void scale_columns(const float *__restrict__ in, const float *__restrict__ scale,
                              float *__restrict__ out, int rows, int cols) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col >= cols) return;
    for (int row = 0; row < rows; row++) out[row * cols + col] = in[row * cols + col] * scale[col];
}

extern "C" void solve(const float *in, const float *scale, float *out, int rows, int cols) {
    scale_columns<<<(cols + 127) / 128, 128>>>(in, scale, out, rows, cols);
}
