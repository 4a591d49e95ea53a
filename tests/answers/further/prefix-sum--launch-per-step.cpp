// Hillis and Steele's scan over the whole array, with scratch memory from hipMalloc.
#include "gpu.h"

__global__ void step(const int *in, int *out, int n, int distance) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i >= distance ? (unsigned)in[i] + in[i - distance] : in[i];
}

extern "C" void solve(const int *in, int *out, int n) {
    int *spare, steps = 1;
    while (1 << steps < n) steps++;
    HIP_CHECK(hipMalloc(&spare, n * sizeof *spare));
    for (int i = 0; i < steps; i++) {
        int *to = (steps - i) % 2 ? out : spare;
        step<<<(n + 255) / 256, 256>>>(in, to, n, 1 << i);
        in = to;
    }
    HIP_CHECK(hipFree(spare));
}
