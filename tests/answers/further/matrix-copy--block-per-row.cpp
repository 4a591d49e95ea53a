// A block walks along each row.
#include "gpu.h"

__global__ void pack(const float *in, float *out, int cols, int pitch) {
    for (int col = threadIdx.x; col < cols; col += blockDim.x)
        out[blockIdx.x * cols + col] = in[blockIdx.x * pitch + col];
}

extern "C" void solve(const float *in, float *out, int rows, int cols, int pitch) {
    pack<<<rows, 256>>>(in, out, cols, pitch);
}
