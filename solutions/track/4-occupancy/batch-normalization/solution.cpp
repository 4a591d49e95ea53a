// out = (x - mean) / sqrt(variance + epsilon) x gain + bias, column by column. No result can be
// written until every row has been seen, so x is read twice. Taking one strip of columns at a time
// lets the second read find it in L2.
#include "gpu.h"

// A tile is HEIGHT rows of a strip, and a thread has four columns in OWN of those rows. The summing
// runs AHEAD strips in front of the normalising.
enum { THREADS = 1024, WIDTH = 64, ACROSS = WIDTH / 4, DOWN = THREADS / ACROSS, OWN = 8 };
enum { HEIGHT = DOWN * OWN, AHEAD = 2, MOST_TILES = 16384 / HEIGHT, MOST_COLS = 16384 };
enum { LINE = 128 / sizeof(float) };
constexpr float EPSILON = 1e-5F;

struct alignas(16) four {
    float at[4];
};

// Rows are ALIGNED for 16-byte accesses if their length is a multiple of four.
template <bool ALIGNED> struct matrix {
    float *data;
    int rows, cols;

    // Past the last row it reads the first. What it gives past the last column is never used.
    __device__ four load(int row, int col, bool is_last_use) const {
        const float *from = data + (row < rows ? row : 0) * cols + (col < cols ? col : 0);
        if (!ALIGNED) {
            const int left = cols - col;
            return {
                {from[0], left > 1 ? from[1] : 0, left > 2 ? from[2] : 0, left > 3 ? from[3] : 0}};
        }
        const float4 v =
            is_last_use ? gpu_load_streaming((const float4 *)from) : *(const float4 *)from;
        return {{v.x, v.y, v.z, v.w}};
    }

    __device__ void store(int row, int col, four v) const {
        if (row >= rows || col >= cols) return;
        float *to = data + row * cols + col;
        if (ALIGNED) {
            gpu_store_streaming((float4 *)to, make_float4(v.at[0], v.at[1], v.at[2], v.at[3]));
        } else {
#pragma unroll
            for (int j = 0; j < 4; j++)
                if (col + j < cols) to[j] = v.at[j];
        }
    }
};

// A column's sum and its squares, over one tile, share a word. The squares' sign bit says that it
// is ready, so the word is its own flag, and needs no fence.
typedef unsigned long long tile_sums;
enum : tile_sums { READY = 1ULL << 63 };
__device__ tile_sums published[MOST_TILES][MOST_COLS];
__device__ int next_job;

__device__ void publish(int tile, int col, float2 sums) {
    *(volatile tile_sums *)&published[tile][col] =
        READY | (tile_sums)__float_as_uint(sums.y) << 32 | __float_as_uint(sums.x);
}

// This thread's share of a column's tiles, added up. It asks for all of them before it waits.
__device__ float2 await_sums(int col, int tiles) {
    enum { APART = THREADS / WIDTH };
    for (;;) {
        float2 total = make_float2(0, 0);
        bool are_ready = true;
#pragma unroll
        for (int i = 0; i < MOST_TILES; i += APART) {
            const int tile = i + threadIdx.x / WIDTH;
            const tile_sums seen =
                tile < tiles ? *(volatile tile_sums *)&published[tile][col] : READY;
            total.x += __uint_as_float(seen), total.y -= __uint_as_float(seen >> 32);
            are_ready &= seen != 0;
        }
        if (are_ready) return total;
    }
}

// Thread t brings a part of column t % WIDTH. The first WIDTH threads get the totals.
__device__ float2 column_totals(float2 own) {
    __shared__ float2 parts[THREADS];
    parts[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x >= WIDTH) return own;
#pragma unroll
    for (int i = WIDTH; i < THREADS; i += WIDTH)
        own.x += parts[threadIdx.x + i].x, own.y += parts[threadIdx.x + i].y;
    return own;
}

// Of each value less its column's first. That is near the mean, so the variance does not cancel.
template <typename Matrix> __device__ void add_up(Matrix x, int strip, int tile) {
    __shared__ four sums[THREADS], squares[THREADS];
    const int t = threadIdx.x, top = tile * HEIGHT + t / ACROSS,
              col = strip * WIDTH + t % ACROSS * 4;
    four own[OWN], sum = {}, square = {};
#pragma unroll
    for (int i = 0; i < OWN; i++) own[i] = x.load(top + i * DOWN, col, false);
    const four first = x.load(0, col, false);
#pragma unroll
    for (int i = 0; i < OWN; i++)
        for (int j = 0; j < 4; j++) {
            const float shifted = own[i].at[j] - first.at[j];
            sum.at[j] += shifted, square.at[j] += shifted * shifted;
        }
    sums[t] = sum, squares[t] = square;
    __syncthreads();
    float2 part = make_float2(0, 0);
#pragma unroll
    for (int i = 0; i < THREADS; i += THREADS / 4)
        part.x += sums[i + t / 4].at[t % 4], part.y += squares[i + t / 4].at[t % 4];
    const float2 total = column_totals(part);
    if (t < WIDTH) publish(tile, strip * WIDTH + t, total);
}

// This is the last use of x, and out is not read, so neither should keep a place in L2.
template <typename Matrix>
__device__ void normalise(Matrix x, const float *gain, const float *bias, Matrix out, int strip,
                          int tile, int tiles) {
    __shared__ four means[ACROSS], scales[ACROSS], shifts[ACROSS];
    const int t = threadIdx.x, top = tile * HEIGHT + t / ACROSS,
              col = strip * WIDTH + t % ACROSS * 4;
    four own[OWN];
#pragma unroll
    for (int i = 0; i < OWN; i++) own[i] = x.load(top + i * DOWN, col, true);

    const int summed = min(strip * WIDTH + t % WIDTH, x.cols - 1);
    const float first = x.data[summed], own_gain = gain[summed], own_bias = bias[summed];
    const float2 total = column_totals(await_sums(summed, tiles));
    if (t < WIDTH) {
        const float offset = total.x / x.rows, variance = total.y / x.rows - offset * offset;
        means[t / 4].at[t % 4] = first + offset;
        scales[t / 4].at[t % 4] = own_gain * rsqrtf(variance + EPSILON);
        shifts[t / 4].at[t % 4] = own_bias;
    }
    __syncthreads();

    const four mean = means[t % ACROSS], scale = scales[t % ACROSS], shift = shifts[t % ACROSS];
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        for (int j = 0; j < 4; j++)
            own[i].at[j] = (own[i].at[j] - mean.at[j]) * scale.at[j] + shift.at[j];
        out.store(top + i * DOWN, col, own[i]);
    }
}

// Clears what the last call left. It also asks for the first strip, so that the bus is at work
// while the next kernel starts.
__global__ void clear(const float *x, int rows, int cols) {
    const int t = threadIdx.x, tile = blockIdx.y, col = blockIdx.x * THREADS + t;
    published[tile][col] = 0;
    if (tile == 0 && col == 0) next_job = 0;
    const int row = tile * HEIGHT + col / (WIDTH / LINE), start = col % (WIDTH / LINE) * LINE;
    if (blockIdx.x == 0) gpu_prefetch(&x[min(row, rows - 1) * cols + min(start, cols - 1)]);
}

// The two kinds of job take turns. They are handed out as blocks start, so a block only ever waits
// for one that is already running.
template <typename Matrix>
__global__ void __launch_bounds__(THREADS)
    sweep(Matrix x, const float *gain, const float *bias, Matrix out, int tiles) {
    __shared__ int job;
    if (threadIdx.x == 0) job = atomicAdd(&next_job, 1);
    __syncthreads();
    const int strip = job / 2 / tiles, tile = job / 2 % tiles;
    if (job % 2 == 0) {
        if (strip * WIDTH < x.cols) add_up(x, strip, tile);
    } else if (strip >= AHEAD) {
        normalise(x, gain, bias, out, strip - AHEAD, tile, tiles);
    }
}

template <typename Matrix> void launch(Matrix x, const float *gain, const float *bias, float *out) {
    const int strips = (x.cols + WIDTH - 1) / WIDTH, tiles = (x.rows + HEIGHT - 1) / HEIGHT;
    clear<<<dim3((x.cols + THREADS - 1) / THREADS, tiles), THREADS>>>(x.data, x.rows, x.cols);
    sweep<<<2 * (strips + AHEAD) * tiles, THREADS>>>(x, gain, bias, Matrix{out, x.rows, x.cols},
                                                     tiles);
}

extern "C" void solve(const float *x, const float *gain, const float *bias, float *out, int rows,
                      int cols) {
    if (cols % 4 == 0)
        launch(matrix<true>{(float *)x, rows, cols}, gain, bias, out);
    else
        launch(matrix<false>{(float *)x, rows, cols}, gain, bias, out);
}
