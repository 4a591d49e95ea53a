// The same sum as a product, (1 + x)(1 + x^2)(1 + x^4)..., in 9 steps instead of 512.
#include "../../exercises/profiles/arrays.h"

enum { TERMS = 512, THREADS = 256 };

__global__ void series(const float *in, float *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float power = in[i], sum = 1;
    for (int terms = 1; terms < TERMS; terms *= 2) {
        sum += sum * power;
        power *= power;
    }
    out[i] = sum;
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    series<<<N / THREADS, THREADS>>>(in, out);
    print_checksum(out, N);
    return 0;
}
