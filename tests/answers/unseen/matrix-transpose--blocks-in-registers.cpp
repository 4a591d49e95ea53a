// Each thread turns a square of 4 x 4 by itself, with no shared memory.
#include "gpu.h"

__global__ void transpose(const float *__restrict__ in, float *__restrict__ out, int rows,
                          int cols) {
    const int left = (blockIdx.x * 16 + threadIdx.x) * 4, top = (blockIdx.y * 16 + threadIdx.y) * 4;
    if (top >= rows || left >= cols) return;
    if (rows % 4 || cols % 4) {
        for (int r = top; r < min(top + 4, rows); r++)
            for (int c = left; c < min(left + 4, cols); c++) out[c * rows + r] = in[r * cols + c];
        return;
    }
    float4 own[4];
    for (int r = 0; r < 4; r++) own[r] = *(const float4 *)&in[(top + r) * cols + left];
    float *to = &out[left * rows + top];
    *(float4 *)to = make_float4(own[0].x, own[1].x, own[2].x, own[3].x);
    *(float4 *)(to + rows) = make_float4(own[0].y, own[1].y, own[2].y, own[3].y);
    *(float4 *)(to + 2 * rows) = make_float4(own[0].z, own[1].z, own[2].z, own[3].z);
    *(float4 *)(to + 3 * rows) = make_float4(own[0].w, own[1].w, own[2].w, own[3].w);
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    transpose<<<dim3((cols + 63) / 64, (rows + 63) / 64), dim3(16, 16)>>>(in, out, rows, cols);
}
