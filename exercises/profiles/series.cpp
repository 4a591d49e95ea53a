// Sums 1 + x + x^2 + ... to 512 terms, for each x.
#include "arrays.h"

enum { TERMS = 512, THREADS = 256 };

__global__ void series(const float *in, float *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    const float x = in[i];
    float sum = 0;
#pragma unroll
    for (int term = 0; term < TERMS; term++) sum = sum * x + 1;
    out[i] = sum;
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    series<<<N / THREADS, THREADS>>>(in, out);
    print_checksum(out, N);
    return 0;
}
