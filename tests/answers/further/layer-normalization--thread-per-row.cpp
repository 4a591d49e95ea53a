// A thread goes along its row three times.
#include "gpu.h"

__global__ void normalize(const float *x, const float *gain, const float *bias, float *out,
                          int rows, int cols) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    x += (size_t)row * cols, out += (size_t)row * cols;
    float sum = 0, squares = 0;
    for (int c = 0; c < cols; c++) sum += x[c] - x[0];
    const float mean = x[0] + sum / cols;
    for (int c = 0; c < cols; c++) squares += (x[c] - mean) * (x[c] - mean);
    const float scale = rsqrtf(squares / cols + 1e-5F);
    for (int c = 0; c < cols; c++) out[c] = (x[c] - mean) * scale * gain[c] + bias[c];
}

extern "C" void solve(const float *x, const float *gain, const float *bias, float *out, int rows,
                      int cols) {
    normalize<<<(rows + 255) / 256, 256>>>(x, gain, bias, out, rows, cols);
}
