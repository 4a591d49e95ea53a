// out = (x - mean) / sqrt(variance + epsilon) x gain + bias, column by column. No result can be
// written until every row has been seen, so x is read twice. Taking one strip of columns at a time
// lets the second read find it in L2.
#include "gpu.h"

// A tile is HEIGHT rows of a strip. The summing runs AHEAD strips in front of the normalising.
enum { WIDTH = 64, BANDS = 4, OWN_ROWS = 32, HEIGHT = BANDS * OWN_ROWS, AHEAD = 3 };
enum { THREADS = WIDTH * BANDS, MOST_COLS = 16384 };
constexpr float EPSILON = 1e-5F;

// Of each value less its column's first. That is near the mean, so the variance does not cancel.
__device__ float sums[MOST_COLS], squares[MOST_COLS];
__device__ int tiles_summed[MOST_COLS], next_job;

__global__ void clear() {
    const int col = blockIdx.x * WIDTH + threadIdx.x;
    sums[col] = squares[col] = 0;
    tiles_summed[col] = 0;
    if (col == 0) next_job = 0;
}

// A thread has OWN_ROWS rows of one column. Past the end it reads the first row, which adds
// nothing.
__device__ void add_up(const float *x, int rows, int cols, int strip, int tile) {
    __shared__ float2 parts[BANDS][WIDTH];
    const int col = strip * WIDTH + threadIdx.x, top = tile * HEIGHT + threadIdx.y * OWN_ROWS;
    x += min(col, cols - 1);
    float own[OWN_ROWS], sum = 0, square = 0;
#pragma unroll
    for (int y = 0; y < OWN_ROWS; y++) own[y] = x[(top + y < rows ? top + y : 0) * cols];
    const float first = x[0];
#pragma unroll
    for (int y = 0; y < OWN_ROWS; y++) {
        sum += own[y] - first;
        square += (own[y] - first) * (own[y] - first);
    }
    parts[threadIdx.y][threadIdx.x] = make_float2(sum, square);
    __syncthreads();
    if (threadIdx.y != 0) return;
    for (int band = 1; band < BANDS; band++)
        sum += parts[band][threadIdx.x].x, square += parts[band][threadIdx.x].y;
    atomicAdd(&sums[col], sum);
    atomicAdd(&squares[col], square);
    __threadfence();
    atomicAdd(&tiles_summed[col], 1);
}

__device__ void await_sums(int col, int tiles) {
    while (*(volatile int *)&tiles_summed[col] < tiles) {
    }
    __threadfence();
}

// This is the last use of x, and out is not read, so neither should keep a place in L2.
__device__ void normalise(const float *x, const float *gain, const float *bias, float *out,
                          int rows, int cols, int strip, int tile, int tiles) {
    __shared__ float means[WIDTH], scales[WIDTH], shifts[WIDTH];
    const int t = threadIdx.x, col = min(strip * WIDTH + t, cols - 1);
    const int top = tile * HEIGHT + threadIdx.y * OWN_ROWS;
    float own[OWN_ROWS];
#pragma unroll
    for (int y = 0; y < OWN_ROWS; y++)
        own[y] = gpu_load_streaming(&x[min(top + y, rows - 1) * cols + col]);
    if (threadIdx.y == 0) {
        const float first = x[col], own_gain = gain[col], own_bias = bias[col];
        if (strip >= AHEAD) await_sums(col, tiles);
        const float offset = sums[col] / rows, variance = squares[col] / rows - offset * offset;
        means[t] = first + offset;
        scales[t] = own_gain * rsqrtf(variance + EPSILON);
        shifts[t] = own_bias;
    }
    __syncthreads();
    if (strip * WIDTH + t >= cols) return;
    const float mean = means[t], scale = scales[t], shift = shifts[t];
#pragma unroll
    for (int y = 0; y < OWN_ROWS; y++)
        if (top + y < rows)
            gpu_store_streaming(&out[(top + y) * cols + col], (own[y] - mean) * scale + shift);
}

__global__ void __launch_bounds__(THREADS) add_up_first_strips(const float *x, int rows, int cols) {
    add_up(x, rows, cols, blockIdx.x, blockIdx.y);
}

// The two kinds of job take turns. They are handed out as blocks start, so a block only ever waits
// for one that is already running.
__global__ void __launch_bounds__(THREADS, 4)
    sweep(const float *__restrict__ x, const float *gain, const float *bias,
          float *__restrict__ out, int rows, int cols, int tiles) {
    __shared__ int job;
    if (threadIdx.x == 0 && threadIdx.y == 0) job = atomicAdd(&next_job, 1);
    __syncthreads();
    const int strip = job / 2 / tiles, tile = job / 2 % tiles;
    if (job % 2)
        normalise(x, gain, bias, out, rows, cols, strip, tile, tiles);
    else if ((strip + AHEAD) * WIDTH < cols)
        add_up(x, rows, cols, strip + AHEAD, tile);
}

extern "C" void solve(const float *x, const float *gain, const float *bias, float *out, int rows,
                      int cols) {
    const int strips = (cols + WIDTH - 1) / WIDTH, tiles = (rows + HEIGHT - 1) / HEIGHT;
    const dim3 block(WIDTH, BANDS);
    clear<<<strips, WIDTH>>>();
    add_up_first_strips<<<dim3(min(strips, (int)AHEAD), tiles), block>>>(x, rows, cols);
    sweep<<<2 * strips * tiles, block>>>(x, gain, bias, out, rows, cols, tiles);
}
