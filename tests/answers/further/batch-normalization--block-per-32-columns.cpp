// A block of 32 x 32 goes down its columns three times.
#include "gpu.h"

__device__ float column_sum(float value) {
    __shared__ float parts[32][32];
    __syncthreads();
    parts[threadIdx.y][threadIdx.x] = value;
    __syncthreads();
    value = 0;
    for (int i = 0; i < 32; i++) value += parts[i][threadIdx.x];
    return value;
}

__global__ void normalize(const float *x, const float *gain, const float *bias, float *out,
                          int rows, int cols) {
    const int wanted = blockIdx.x * 32 + threadIdx.x, col = min(wanted, cols - 1);
    const float shift = x[col];
    float sum = 0, squares = 0;
    for (int r = threadIdx.y; r < rows; r += 32) sum += x[r * cols + col] - shift;
    const float mean = shift + column_sum(sum) / rows;
    for (int r = threadIdx.y; r < rows; r += 32)
        squares += (x[r * cols + col] - mean) * (x[r * cols + col] - mean);
    const float scale = rsqrtf(column_sum(squares) / rows + 1e-5F) * gain[col];
    for (int r = threadIdx.y; r < rows && wanted < cols; r += 32)
        out[r * cols + col] = (x[r * cols + col] - mean) * scale + bias[col];
}

extern "C" void solve(const float *x, const float *gain, const float *bias, float *out, int rows,
                      int cols) {
    normalize<<<(cols + 31) / 32, dim3(32, 32)>>>(x, gain, bias, out, rows, cols);
}
