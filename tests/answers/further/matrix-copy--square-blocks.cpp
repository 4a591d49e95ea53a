// A thread for each element, in blocks of 32 x 32.
#include "gpu.h"

__global__ void pack(const float *in, float *out, int rows, int cols, int pitch) {
    const int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 32 + threadIdx.y;
    if (row < rows && col < cols) out[row * cols + col] = in[row * pitch + col];
}

extern "C" void solve(const float *in, float *out, int rows, int cols, int pitch) {
    pack<<<dim3((cols + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(in, out, rows, cols, pitch);
}
