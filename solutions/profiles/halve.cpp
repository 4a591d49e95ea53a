// threadIdx.x picks the column, so neighbouring lanes touch neighbouring floats.
#include "../../exercises/profiles/arrays.h"

enum { COLUMNS = 4096, ROWS = N / COLUMNS, THREADS = 256 };

__global__ void halve(const float *in, float *out) {
    const int column = blockIdx.x * THREADS + threadIdx.x, row = blockIdx.y;
    out[row * COLUMNS + column] = 0.5f * in[row * COLUMNS + column];
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    halve<<<dim3(COLUMNS / THREADS, ROWS), THREADS>>>(in, out);
    print_checksum(out, N);
    return 0;
}
