// One element for each thread, in the largest blocks there are.
#include "gpu.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
    add<<<(n + 1023) / 1024, 1024>>>(a, b, c, n);
}
