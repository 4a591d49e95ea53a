// Takes each temperature through 24 steps of cooling.
#include "arrays.h"

enum { STEPS = 24, THREADS = 256 };

__global__ void cool(const float *in, float *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float heat = in[i];
    for (int step = 0; step < STEPS; step++) heat = 0.95 * heat + 0.01;
    out[i] = heat;
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    cool<<<N / THREADS, THREADS>>>(in, out);
    print_checksum(out, N);
    return 0;
}
