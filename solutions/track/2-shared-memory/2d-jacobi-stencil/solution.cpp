// Each inner element becomes the mean of its four neighbours: 4 FLOPs for 8 bytes.
#include "gpu.h"

#include "../fours.h"

enum { THREADS = 128, OWN_ROWS = 4 };

// A thread owns a patch four elements wide. Most neighbours are then in its own registers, and the
// rest in the next lanes'. Only a warp's outer lanes have to load one more.
__global__ void __launch_bounds__(THREADS) relax(image in, float *out) {
    const int col = 4 * (blockIdx.x * THREADS + threadIdx.x), top = blockIdx.y * OWN_ROWS;
    const bool is_first = threadIdx.x % warpSize == 0, is_last = (threadIdx.x + 1) % warpSize == 0;
    float4 fours[OWN_ROWS + 2];
    load_fours<OWN_ROWS + 2, 1, NEAREST_PIXEL>(fours, in, top - 1, col);
    float before[OWN_ROWS], after[OWN_ROWS], results[OWN_ROWS][4];
#pragma unroll
    for (int y = 0; y < OWN_ROWS; y++) {
        before[y] = is_first ? load_pixel<NEAREST_PIXEL>(in, top + y, col - 1) : 0;
        after[y] = is_last ? load_pixel<NEAREST_PIXEL>(in, top + y, col + 4) : 0;
    }
#pragma unroll
    for (int y = 0; y < OWN_ROWS; y++) {
        const float *above = (float *)&fours[y], *own = above + 4, *below = own + 4;
        const float left = __shfl_up(own[3], 1), right = __shfl_down(own[0], 1);
        const float row[] = {is_first ? before[y] : left, own[0], own[1], own[2], own[3],
                             is_last ? after[y] : right};
#pragma unroll
        for (int x = 0; x < 4; x++) {
            const bool on_edge =
                top + y == 0 || top + y == in.rows - 1 || col + x == 0 || col + x == in.cols - 1;
            results[y][x] = on_edge ? own[x] : 0.25F * (above[x] + below[x] + row[x] + row[x + 2]);
        }
    }
    store_fours<OWN_ROWS>(out, in.rows, in.cols, top, col, results);
}

extern "C" void solve(const float *in, float *out, int rows, int cols) {
    const dim3 grid((cols + 4 * THREADS - 1) / (4 * THREADS), (rows + OWN_ROWS - 1) / OWN_ROWS);
    relax<<<grid, THREADS>>>({in, rows, cols}, out);
}
