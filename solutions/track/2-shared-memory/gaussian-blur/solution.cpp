// The same filter along the rows and then down the columns, with the edge repeated. Two passes of
// 9 taps are 36 FLOPs for 8 bytes, provided that the image between them stays on chip.
#include "gpu.h"

#include "../fours.h"

enum { THREADS = 128, HEIGHT = 8 };

// The block's outer threads only supply the halo: so many on each side.
template <int RADIUS> constexpr int HALO = (RADIUS + 3) / 4;
template <int RADIUS> constexpr int WIDTH = 4 * (THREADS - 2 * HALO<RADIUS>);

// Four results, whose inputs are APART floats from one tap to the next.
template <int TAPS, int APART>
__device__ void filter_four(const float *inputs, const float *weights, float *sums) {
#pragma unroll
    for (int i = 0; i < 4 * TAPS; i++)
        sums[i % 4] += weights[i / 4] * inputs[i / 4 * APART + i % 4];
}

// A thread owns four columns. It blurs down first, in registers, because those loads are coalesced
// and need no tile. The pass along the rows then goes through shared memory.
template <int RADIUS>
__global__ void __launch_bounds__(THREADS) blur(image in, const float *weights, float *out) {
    constexpr int TAPS = 2 * RADIUS + 1, MARGIN = 4 * HALO<RADIUS>;
    __shared__ float4 blurred_down[HEIGHT][THREADS];
    const int t = threadIdx.x, top = blockIdx.y * HEIGHT, col = blockIdx.x * WIDTH<RADIUS> + 4 * t;
    float w[TAPS];
#pragma unroll
    for (int tap = 0; tap < TAPS; tap++) w[tap] = weights[tap];
    if (col < in.cols + 2 * MARGIN) {
        float4 column[HEIGHT + TAPS - 1];
        load_fours<HEIGHT + TAPS - 1, 1, NEAREST_PIXEL>(column, in, top - RADIUS, col - MARGIN);
#pragma unroll
        for (int y = 0; y < HEIGHT; y++) {
            float sums[4] = {};
            filter_four<TAPS, 4>((float *)&column[y], w, sums);
            blurred_down[y][t] = make_float4(sums[0], sums[1], sums[2], sums[3]);
        }
    }
    __syncthreads();
    if (4 * t >= WIDTH<RADIUS> || col >= in.cols) return;
    float sums[HEIGHT][4] = {};
#pragma unroll
    for (int y = 0; y < HEIGHT; y++) {
        float4 row[2 * HALO<RADIUS> + 1];
#pragma unroll
        for (int i = 0; i <= 2 * HALO<RADIUS>; i++) row[i] = blurred_down[y][t + i];
        filter_four<TAPS, 1>((float *)row + MARGIN - RADIUS, w, sums[y]);
    }
    store_fours<HEIGHT>(out, in.rows, in.cols, top, col, sums);
}

// Picks the kernel that was compiled for `radius`.
template <int RADIUS> void launch(image in, const float *weights, float *out, int radius) {
    const dim3 grid((in.cols + WIDTH<RADIUS> - 1) / WIDTH<RADIUS>, (in.rows + HEIGHT - 1) / HEIGHT);
    if (radius == RADIUS)
        blur<RADIUS><<<grid, THREADS>>>(in, weights, out);
    else if constexpr (RADIUS > 1)
        launch<RADIUS - 1>(in, weights, out, radius);
}

extern "C" void solve(const float *in, const float *weights, float *out, int rows, int cols,
                      int radius) {
    launch<8>({in, rows, cols}, weights, out, radius);
}
