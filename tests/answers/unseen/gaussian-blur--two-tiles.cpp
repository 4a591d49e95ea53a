// One kernel filters across into a second tile, and then down.
#include "gpu.h"

enum { SIDE = 32, MOST = SIDE + 16 };

__global__ void blur(const float *in, const float *weights, float *out, int rows, int cols,
                     int radius) {
    __shared__ float raw[MOST][MOST], across[MOST][SIDE], taps[17];
    const int x = threadIdx.x, top = blockIdx.y * SIDE, left = blockIdx.x * SIDE,
              wide = SIDE + 2 * radius;
    if (threadIdx.y == 0 && x <= 2 * radius) taps[x] = weights[x];
    for (int r = threadIdx.y; r < wide; r += 8)
        for (int c = x; c < wide; c += SIDE)
            raw[r][c] = in[min(max(top + r - radius, 0), rows - 1) * cols +
                           min(max(left + c - radius, 0), cols - 1)];
    __syncthreads();
    for (int r = threadIdx.y; r < wide; r += 8) {
        float sum = 0;
        for (int j = 0; j <= 2 * radius; j++) sum += taps[j] * raw[r][x + j];
        across[r][x] = sum;
    }
    __syncthreads();
    for (int r = threadIdx.y; r < SIDE; r += 8) {
        float sum = 0;
        for (int i = 0; i <= 2 * radius; i++) sum += taps[i] * across[r + i][x];
        if (top + r < rows && left + x < cols) out[(top + r) * cols + left + x] = sum;
    }
}

extern "C" void solve(const float *in, const float *weights, float *out, int rows, int cols,
                      int radius) {
    blur<<<dim3((cols + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE), dim3(SIDE, 8)>>>(
        in, weights, out, rows, cols, radius);
}
