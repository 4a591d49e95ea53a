// Transposes a matrix, a tile at a time.
#include "arrays.h"

enum { COLUMNS = 4096, ROWS = N / COLUMNS, TILE = 32, STEP = 8 };

__global__ void transpose(const float *in, float *out) {
    __shared__ float tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int i = 0; i < TILE; i += STEP) tile[y + i][x] = in[(top + y + i) * COLUMNS + left + x];
    __syncthreads();
    for (int i = 0; i < TILE; i += STEP) out[(left + y + i) * ROWS + top + x] = tile[x][y + i];
}

int main() {
    float *in = new_array<float>(N, 1), *out = new_array<float>(N);
    transpose<<<dim3(COLUMNS / TILE, ROWS / TILE), dim3(TILE, STEP)>>>(in, out);
    print_checksum(out, N);
    return 0;
}
