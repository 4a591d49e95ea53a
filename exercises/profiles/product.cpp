// Multiplies two square matrices.
#include "arrays.h"

enum { SIDE = 1 << (LOG2_N * 2 / 5), WIDTH = 32, HEIGHT = 8 };

__global__ void product(const float *a, const float *b, float *out) {
    const int column = blockIdx.x * WIDTH + threadIdx.x, row = blockIdx.y * HEIGHT + threadIdx.y;
    float sum = 0;
#pragma unroll 4
    for (int k = 0; k < SIDE; k++) sum += a[row * SIDE + k] * b[k * SIDE + column];
    out[row * SIDE + column] = sum;
}

int main() {
    float *a = new_array<float>(SIDE * SIDE, 1), *b = new_array<float>(SIDE * SIDE, 2);
    float *out = new_array<float>(SIDE * SIDE);
    product<<<dim3(SIDE / WIDTH, SIDE / HEIGHT), dim3(WIDTH, HEIGHT)>>>(a, b, out);
    print_checksum(out, SIDE * SIDE);
    return 0;
}
