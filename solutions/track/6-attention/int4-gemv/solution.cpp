// y = W x, with 4-bit weights. At half a byte each they arrive so fast that an SM has about five
// instructions to spend on one, so the unpacking matters as much as the loads.
#include "gpu.h"

// A chunk is the weights of one 16-byte load.
enum { IN_A_WORD = 8, CHUNK = 32, WORDS = CHUNK / IN_A_WORD, CHUNKS_IN_A_GROUP = 4 };
enum { THREADS = 16384 / CHUNK, LANES = 32, ROWS = 8, LEAST_STEPS = 4, MOST_STEPS = 32 };
constexpr unsigned BITS_OF_128 = 0x43000000;
constexpr float OFFSET = 128 + 8; // what `unpack` adds, and the zero point

// 128 + one of the four bytes, with no conversion: in a float of 128, bit 16 is worth 1.
__device__ float unpack(unsigned bytes, int which) {
    return __uint_as_float(__byte_perm(bytes, BITS_OF_128, 0x7044 | which << 8));
}

// `sum` + each code of the word, plus 128, times its x.
__device__ float add_word(float sum, unsigned word, const float2 *x) {
    const unsigned even = word & 0x0f0f0f0f, odd = word >> 4 & 0x0f0f0f0f;
#pragma unroll
    for (int i = 0; i < IN_A_WORD / 2; i++)
        sum = fmaf(unpack(odd, i), x[i].y, fmaf(unpack(even, i), x[i].x, sum));
    return sum;
}

// Widens a chunk of x into `wide`, and returns its sum.
__device__ float widen(const uint4 *x, float2 *wide) {
    float sum = 0;
#pragma unroll
    for (int word = 0; word < WORDS; word++) {
        const uint4 eight = x[word];
        const unsigned pairs[] = {eight.x, eight.y, eight.z, eight.w};
#pragma unroll
        for (int i = 0; i < IN_A_WORD / 2; i++, wide++) {
            *wide = make_float2(__half2float(__ushort_as_half(pairs[i] & 0xffff)),
                                __half2float(__ushort_as_half(pairs[i] >> 16)));
            sum += wide->x + wide->y;
        }
    }
    return sum;
}

// Adds up each of ROWS values over 32 lanes, and gives lane r the rth total. Partners split the
// rows between them at each step, so it takes 9 shuffles and not 40.
__device__ float row_totals(float *own, int lane) {
#pragma unroll
    for (int apart = ROWS / 2; apart > 0; apart /= 2)
#pragma unroll
        for (int r = 0; r < apart; r++)
            own[r] = (lane & apart ? own[r + apart] : own[r]) +
                     __shfl_xor(lane & apart ? own[r] : own[r + apart], apart);
    for (int apart = ROWS; apart < LANES; apart *= 2) own[0] += __shfl_xor(own[0], apart);
    return own[0];
}

struct chunk_rows {
    uint4 codes[ROWS];
    float scales[ROWS];
};

// A thread has the same chunk of every row, so its x stays in registers. A block reads ROWS whole
// rows at each step, and loads the next step's before it unpacks them.
__global__ void __launch_bounds__(THREADS, 1)
    gemv(const uint4 *__restrict__ weights, const float *__restrict__ scales,
         const uint4 *__restrict__ x, float *__restrict__ y, int rows, int chunks) {
    __shared__ float parts[MOST_STEPS * ROWS][THREADS / LANES + 1];
    const int t = threadIdx.x, lane = t % LANES, chunk = min(t, chunks - 1),
              stride = gridDim.x * ROWS;
    const int groups = (chunks + CHUNKS_IN_A_GROUP - 1) / CHUNKS_IN_A_GROUP;
    auto load = [&](int top) {
        chunk_rows loaded;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const int row = min(top + r, rows - 1);
            loaded.codes[r] = gpu_load_streaming(&weights[row * chunks + chunk]);
            loaded.scales[r] = scales[row * groups + chunk / CHUNKS_IN_A_GROUP];
        }
        return loaded;
    };
    chunk_rows next = load(blockIdx.x * ROWS);
    float2 wide[CHUNK / 2];
    const float offset = -OFFSET * widen(x + chunk * WORDS, wide);
    int done = 0, top = blockIdx.x * ROWS;
    auto step = [&] {
        const chunk_rows own = next;
        if (top + stride < rows) next = load(top + stride);
        float sums[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const float front =
                add_word(add_word(offset, own.codes[r].x, wide), own.codes[r].y, wide + 4);
            const float all =
                add_word(add_word(front, own.codes[r].z, wide + 8), own.codes[r].w, wide + 12);
            sums[r] = t < chunks ? all * own.scales[r] : 0;
        }
        const float total = row_totals(sums, lane);
        if (lane < ROWS) parts[done + lane][t / LANES] = total;
        top += stride, done += ROWS;
        return top < rows;
    };
    // Two at a time, so that `own` and `next` can swap registers, with no copying.
    while (step())
        if (!step()) break;
    __syncthreads();
    const int row = blockIdx.x * ROWS + t / ROWS * stride + t % ROWS;
    if (row >= rows) return;
    float sum = 0;
    for (int part = 0; part < THREADS / LANES; part++) sum += parts[t][part];
    y[row] = sum;
}

// A block for each SM, unless it would have too few steps to be worth its own copy of x.
extern "C" void solve(const int *weights, const float *scales, const half *x, float *y, int rows,
                      int cols) {
    int device = 0, units = 0;
    HIP_CHECK(hipGetDevice(&device));
    HIP_CHECK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
    const int steps = (rows + ROWS - 1) / ROWS, fewest = (steps + MOST_STEPS - 1) / MOST_STEPS;
    gemv<<<max(fewest, min(units, steps / LEAST_STEPS)), THREADS>>>(
        (const uint4 *)weights, scales, (const uint4 *)x, y, rows, cols / CHUNK);
}
