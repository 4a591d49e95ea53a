// Each thread adds 16 neighbours.
#include "gpu.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
    for (int i = first; i < first + 16 && i < n; i++) c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
    add<<<(n + 4095) / 4096, 256>>>(a, b, c, n);
}
