// One launch, in which a block walks along each tensor.
#include "gpu.h"

__global__ void update(const float *weights, const float *grads, const float *rates, float *out,
                       int size) {
    const int first = blockIdx.x * size;
    for (int i = threadIdx.x; i < size; i += blockDim.x)
        out[first + i] = weights[first + i] - rates[blockIdx.x] * grads[first + i];
}

extern "C" void solve(const float *weights, const float *grads, const float *rates, float *out,
                      int tensors, int size) {
    update<<<tensors, 128>>>(weights, grads, rates, out, size);
}
