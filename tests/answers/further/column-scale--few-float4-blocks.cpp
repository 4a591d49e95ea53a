// A block for each SM strides over the matrix, four columns at a time where it can.
#include "gpu.h"

__global__ void scale_columns(const float *in, const float *scale, float *out, int count,
                              int cols) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    if (cols % 4) {
        for (int i = first; i < count; i += threads) out[i] = in[i] * scale[i % cols];
        return;
    }
    for (int i = first; i < count / 4; i += threads) {
        const float4 x = ((const float4 *)in)[i], by = ((const float4 *)scale)[i % (cols / 4)];
        ((float4 *)out)[i] = make_float4(x.x * by.x, x.y * by.y, x.z * by.z, x.w * by.w);
    }
}

extern "C" void solve(const float *in, const float *scale, float *out, int rows, int cols) {
    scale_columns<<<min(132, (rows * cols + 511) / 512), 512>>>(in, scale, out, rows * cols, cols);
}
