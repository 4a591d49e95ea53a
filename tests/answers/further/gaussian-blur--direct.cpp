// All (2 x radius + 1)^2 taps for each pixel, from a tile in shared memory.
#include "gpu.h"

enum { SIDE = 16, MOST_RADIUS = 8 };

__global__ void blur(const float *in, const float *weights, float *out, int rows, int cols,
                     int radius) {
    __shared__ float tile[SIDE + 2 * MOST_RADIUS][SIDE + 2 * MOST_RADIUS];
    const int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE, x = threadIdx.x, y = threadIdx.y;
    for (int r = y; r < SIDE + 2 * radius; r += SIDE)
        for (int c = x; c < SIDE + 2 * radius; c += SIDE)
            tile[r][c] = in[min(max(top + r - radius, 0), rows - 1) * cols +
                            min(max(left + c - radius, 0), cols - 1)];
    __syncthreads();
    float sum = 0;
    for (int i = 0; i <= 2 * radius; i++) {
        float across = 0;
        for (int j = 0; j <= 2 * radius; j++) across += weights[j] * tile[y + i][x + j];
        sum += weights[i] * across;
    }
    if (top + y < rows && left + x < cols) out[(top + y) * cols + left + x] = sum;
}

extern "C" void solve(const float *in, const float *weights, float *out, int rows, int cols,
                      int radius) {
    blur<<<dim3((cols + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE), dim3(SIDE, SIDE)>>>(
        in, weights, out, rows, cols, radius);
}
