// The constants end in f, so the arithmetic stays in float.
#include "../../exercises/profiles/arrays.h"

enum { STEPS = 24, THREADS = 256 };

__global__ void cool(const float *in, float *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float heat = in[i];
    for (int step = 0; step < STEPS; step++) heat = 0.95f * heat + 0.01f;
    out[i] = heat;
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    cool<<<N / THREADS, THREADS>>>(in, out);
    print_checksum(out, N);
    return 0;
}
