// Tiles in shared memory, and 4 sums for each thread, so that a loaded value is used many times.
#include "../../exercises/profiles/arrays.h"

enum { SIDE = 1 << (LOG2_N * 2 / 5), TILE = 32, EACH = 4 };

__global__ void product(const float *a, const float *b, float *out) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y * EACH;
    const int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sums[EACH] = {};
    for (int start = 0; start < SIDE; start += TILE) {
        for (int i = 0; i < EACH; i++) {
            a_tile[y + i][x] = a[(row + i) * SIDE + start + x];
            b_tile[y + i][x] = b[(start + y + i) * SIDE + column];
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < EACH; i++) sums[i] += a_tile[y + i][k] * b_tile[k][x];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++) out[(row + i) * SIDE + column] = sums[i];
}

int main() {
    float *a = new_array<float>(SIDE * SIDE, 1), *b = new_array<float>(SIDE * SIDE, 2);
    float *out = new_array<float>(SIDE * SIDE);
    product<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE / EACH)>>>(a, b, out);
    print_checksum(out, SIDE * SIDE);
    return 0;
}
