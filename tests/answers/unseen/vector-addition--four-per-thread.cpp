// Each thread adds four elements, a block's width apart.
#include "gpu.h"

enum { THREADS = 128, EACH = 4 };

__global__ void add(const float *a, const float *b, float *c, int n) {
    for (int j = 0; j < EACH; j++) {
        const int i = (blockIdx.x * EACH + j) * THREADS + threadIdx.x;
        if (i < n) c[i] = a[i] + b[i];
    }
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
    add<<<(n + EACH * THREADS - 1) / (EACH * THREADS), THREADS>>>(a, b, c, n);
}
