// A size x size filter over an image, with zeros beyond its edge. At 7 x 7 that is 98 FLOPs for
// 8 bytes: near the ridge, so the arithmetic must be cheap and must overlap the loads.
#include "gpu.h"

#include "../fours.h"

enum { LANES = 32, BANDS = 4, THREADS = LANES * BANDS, OWN_ROWS = 8, MOST_SIZE = 9 };
enum { WIDTH = 4 * LANES, HEIGHT = BANDS * OWN_ROWS };
// A row of the tile has one four of halo at each end. The block loads STEP such rows at a time.
enum { PITCH = LANES + 2, STEP = THREADS / PITCH };

// All lanes want the same weight at once, so an FMA can take it from here, with no load.
__constant__ float weights[MOST_SIZE * MOST_SIZE];

// Asks for the tile of a block that starts soon, so that the bus works while this one computes.
__device__ void prefetch_later_tile(image in, int top, int left, int t) {
    enum { LINE = 32, LINES = WIDTH / LINE, ROWS_AHEAD = 4 * HEIGHT };
    const int row = min(top + ROWS_AHEAD + t / LINES, in.rows - 1);
    gpu_prefetch(&in.pixels[row * in.cols + min(left + t % LINES * LINE, in.cols - 1)]);
}

// A thread makes OWN_ROWS x 4 results. It reads each row of its patch of the tile once, into
// registers, and uses it for every result that it touches. With SIZE known, these loops unroll.
template <int SIZE> __global__ void __launch_bounds__(THREADS) convolve(image in, float *out) {
    constexpr int RADIUS = SIZE / 2, LOADS = (HEIGHT + 2 * RADIUS + STEP - 1) / STEP;
    __shared__ float4 tile[LOADS * STEP][PITCH];
    const int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
    const int t = threadIdx.y * LANES + threadIdx.x;
    if (t < STEP * PITCH) {
        float4 loaded[LOADS];
        load_fours<LOADS, STEP, ZEROS>(loaded, in, top - RADIUS + t / PITCH,
                                       left - 4 + t % PITCH * 4);
#pragma unroll
        for (int i = 0; i < LOADS; i++) tile[t / PITCH + i * STEP][t % PITCH] = loaded[i];
    }
    prefetch_later_tile(in, top, left, t);
    __syncthreads();

    float sums[OWN_ROWS][4] = {};
#pragma unroll
    for (int y = 0; y < OWN_ROWS + 2 * RADIUS; y++) {
        float4 fours[3];
#pragma unroll
        for (int i = 0; i < 3; i++) fours[i] = tile[threadIdx.y * OWN_ROWS + y][threadIdx.x + i];
        const float *row = (float *)fours + 4 - RADIUS;
#pragma unroll
        for (int own = 0; own < OWN_ROWS; own++) {
            if (y < own || y - own >= SIZE) continue;
#pragma unroll
            for (int tap = 0; tap < SIZE; tap++)
#pragma unroll
                for (int x = 0; x < 4; x++)
                    sums[own][x] += weights[(y - own) * SIZE + tap] * row[x + tap];
        }
    }
    store_fours<OWN_ROWS>(out, in.rows, in.cols, top + threadIdx.y * OWN_ROWS,
                          left + threadIdx.x * 4, sums);
}

// Picks the kernel that was compiled for `size`.
template <int SIZE> void launch(image in, float *out, int size) {
    const dim3 grid((in.cols + WIDTH - 1) / WIDTH, (in.rows + HEIGHT - 1) / HEIGHT);
    if (size == SIZE)
        convolve<SIZE><<<grid, dim3(LANES, BANDS)>>>(in, out);
    else if constexpr (SIZE > 1)
        launch<SIZE - 2>(in, out, size);
}

extern "C" void solve(const float *in, const float *filter, float *out, int rows, int cols,
                      int size) {
    HIP_CHECK(hipMemcpyToSymbolAsync(weights, filter, size * size * sizeof(float), 0,
                                     hipMemcpyDeviceToDevice, 0));
    launch<MOST_SIZE>({in, rows, cols}, out, size);
}
