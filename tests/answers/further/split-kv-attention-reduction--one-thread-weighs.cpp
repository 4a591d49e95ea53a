// One thread works out a row's weights while the others wait.
#include "gpu.h"

__global__ void merge(const float *partial, const float *lse, float *out, int splits) {
    __shared__ float weights[128];
    if (threadIdx.x == 0) {
        const float *own = lse + blockIdx.x * splits;
        float most = own[0], total = 0;
        for (int s = 1; s < splits; s++) most = fmaxf(most, own[s]);
        for (int s = 0; s < splits; s++) total += weights[s] = expf(own[s] - most);
        for (int s = 0; s < splits; s++) weights[s] /= total;
    }
    __syncthreads();
    float sum = 0;
    for (int s = 0; s < splits; s++)
        sum += weights[s] * partial[((size_t)blockIdx.x * splits + s) * 128 + threadIdx.x];
    out[blockIdx.x * 128 + threadIdx.x] = sum;
}

extern "C" void solve(const float *partial, const float *lse, float *out, int rows, int splits) {
    merge<<<rows, 128>>>(partial, lse, out, splits);
}
