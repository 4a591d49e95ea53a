// 32 lanes take a row, each with four of its columns. The weights are worked out as the partial
// results stream past, and divided by their total at the end.
#include "gpu.h"

enum { ROW_LANES = 32, THREADS = 128, ROWS_A_BLOCK = THREADS / ROW_LANES, LOADS = 8 };

__global__ void merge(const float4 *partial, const float *lse, float4 *out, int rows, int splits) {
    const int lane = threadIdx.x % ROW_LANES,
              own_row = blockIdx.x * ROWS_A_BLOCK + threadIdx.x / ROW_LANES;
    const int row = min(own_row, rows - 1); // every lane must reach the shuffles
    lse += row * splits;
    partial += row * splits * ROW_LANES + lane;

    float peak = -INFINITY, total = 0;
    for (int split = lane; split < splits; split += ROW_LANES) peak = fmaxf(peak, lse[split]);
    for (int step = 1; step < ROW_LANES; step *= 2) peak = fmaxf(peak, __shfl_xor(peak, step));

    float4 sum = make_float4(0, 0, 0, 0);
    for (int first = 0; first < splits; first += LOADS) {
        float4 parts[LOADS];
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            parts[i] = gpu_load_streaming(&partial[min(first + i, splits - 1) * ROW_LANES]);
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            const float weight =
                (first + i < splits) * __expf(lse[min(first + i, splits - 1)] - peak);
            total += weight;
            sum.x += weight * parts[i].x, sum.y += weight * parts[i].y;
            sum.z += weight * parts[i].z, sum.w += weight * parts[i].w;
        }
    }
    if (own_row < rows)
        out[row * ROW_LANES + lane] =
            make_float4(sum.x / total, sum.y / total, sum.z / total, sum.w / total);
}

extern "C" void solve(const float *partial, const float *lse, float *out, int rows, int splits) {
    merge<<<(rows + ROWS_A_BLOCK - 1) / ROWS_A_BLOCK, THREADS>>>((const float4 *)partial, lse,
                                                                 (float4 *)out, rows, splits);
}
