// A warp goes over its row three times.
#include "gpu.h"

__global__ void softmax(const float *in, float *out, int rows, int cols) {
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize,
              lane = threadIdx.x % warpSize;
    if (row >= rows) return;
    const float *own = in + (size_t)row * cols;
    float most = -3e38F, sum = 0;
    for (int c = lane; c < cols; c += warpSize) most = fmaxf(most, own[c]);
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        most = fmaxf(most, __shfl_xor(most, offset));
    for (int c = lane; c < cols; c += warpSize) sum += __expf(own[c] - most);
    for (int offset = warpSize / 2; offset > 0; offset /= 2) sum += __shfl_xor(sum, offset);
    for (int c = lane; c < cols; c += warpSize)
        out[(size_t)row * cols + c] = __expf(own[c] - most) / sum;
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    softmax<<<(rows + 3) / 4, 256>>>(in, out, rows, cols);
}
