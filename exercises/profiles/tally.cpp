// Counts how often each of 64 values occurs.
#include "arrays.h"

enum { BINS = 64, THREADS = 256 };

__global__ void tally(const int *in, int *counts) {
    atomicAdd(&counts[in[blockIdx.x * THREADS + threadIdx.x]], 1);
}

int main() {
    int *in = new_array<int>(N, BINS), *counts = new_array<int>(BINS);
    tally<<<N / THREADS, THREADS>>>(in, counts);
    print_checksum(counts, BINS);
    return 0;
}
