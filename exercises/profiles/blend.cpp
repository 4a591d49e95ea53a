// Averages two arrays.
#include "arrays.h"

typedef float value;
enum { EACH = 16 / sizeof(value), THREADS = 256 };

struct alignas(16) pack {
    value at[EACH];
};

__global__ void blend(const pack *a, const pack *b, pack *out) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    const pack first = a[i], second = b[i];
    pack mean;
    for (int k = 0; k < EACH; k++) mean.at[k] = 0.5f * ((float)first.at[k] + (float)second.at[k]);
    out[i] = mean;
}

int main() {
    value *a = new_array<value>(N, 1), *b = new_array<value>(N, 3), *out = new_array<value>(N);
    blend<<<N / EACH / THREADS, THREADS>>>((const pack *)a, (const pack *)b, (pack *)out);
    print_checksum(out, N);
    return 0;
}
