// Each block counts in shared memory, and adds its totals once.
#include "../../exercises/profiles/arrays.h"

enum { BINS = 64, THREADS = 256, EACH = 64 };

__global__ void tally(const int *in, int *counts) {
    __shared__ int own[BINS];
    const int t = threadIdx.x, start = blockIdx.x * THREADS * EACH;
    if (t < BINS) own[t] = 0;
    __syncthreads();
    for (int i = 0; i < EACH; i++) atomicAdd(&own[in[start + i * THREADS + t]], 1);
    __syncthreads();
    if (t < BINS) atomicAdd(&counts[t], own[t]);
}

int main() {
    int *in = new_array<int>(N, BINS), *counts = new_array<int>(BINS);
    tally<<<N / (THREADS * EACH), THREADS>>>(in, counts);
    print_checksum(counts, BINS);
    return 0;
}
