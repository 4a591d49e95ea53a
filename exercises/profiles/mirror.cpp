// Reverses each row of a matrix.
#include "arrays.h"

enum { COLUMNS = 8192, THREADS = 64 };

__global__ void mirror(const float *in, float *out) {
    __shared__ float row[COLUMNS];
    const int start = blockIdx.x * COLUMNS;
#pragma unroll 1
    for (int i = threadIdx.x; i < COLUMNS; i += THREADS) row[i] = in[start + i];
    __syncthreads();
#pragma unroll 1
    for (int i = threadIdx.x; i < COLUMNS; i += THREADS) out[start + i] = row[COLUMNS - 1 - i];
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    mirror<<<N / COLUMNS, THREADS>>>(in, out);
    print_checksum(out, N);
    return 0;
}
