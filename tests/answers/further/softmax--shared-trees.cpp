// The exponentials go to `out`, and are divided there. Both trees are in shared memory.
#include "gpu.h"

__global__ void softmax(const float *in, float *out, int cols) {
    __shared__ float parts[256];
    const int t = threadIdx.x;
    in += (size_t)blockIdx.x * cols, out += (size_t)blockIdx.x * cols;
    float most = -3e38F, sum = 0;
    for (int c = t; c < cols; c += 256) most = fmaxf(most, in[c]);
    parts[t] = most;
    __syncthreads();
    for (int step = 128; step > 0; step /= 2) {
        if (t < step) parts[t] = fmaxf(parts[t], parts[t + step]);
        __syncthreads();
    }
    most = parts[0];
    __syncthreads();
    for (int c = t; c < cols; c += 256) sum += out[c] = expf(in[c] - most);
    parts[t] = sum;
    __syncthreads();
    for (int step = 128; step > 0; step /= 2) {
        if (t < step) parts[t] += parts[t + step];
        __syncthreads();
    }
    for (int c = t; c < cols; c += 256) out[c] /= parts[0];
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    softmax<<<rows, 256>>>(in, out, cols);
}
