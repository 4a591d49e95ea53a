// y = W x, with 4-bit weights. At half a byte each they arrive so fast that an SM has about five
// instructions to spend on one, so the unpacking matters as much as the loads.
#include "gpu.h"

// A chunk is the weights of one 16-byte load.
enum { IN_A_WORD = 8, CHUNK = 32, WORDS = CHUNK / IN_A_WORD, CHUNKS_IN_A_GROUP = 4 };
enum { MOST_CHUNKS = 16384 / CHUNK };
enum { THREADS = 256, ROWS = 8, LANES = 32, ROWS_A_BLOCK = THREADS / LANES * ROWS };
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

// Where shared memory holds the x of one word of a chunk. Lanes that read neighbouring chunks get
// neighbouring places, and the XOR spreads those that write one chunk over the banks.
__device__ int place_of(int chunk, int word) {
    return word * MOST_CHUNKS + (chunk ^ 2 * word);
}

// Widens a chunk of x into `wide`, and returns its sum.
__device__ float widen(const uint4 *x, int chunk, float2 *wide) {
    float sum = 0;
#pragma unroll
    for (int word = 0; word < WORDS; word++) {
        const uint4 eight = x[place_of(chunk, word)];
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

// 32 lanes walk along ROWS rows together, so that a chunk of x is widened once for all of them.
__global__ void __launch_bounds__(THREADS, 1)
    gemv(const uint4 *__restrict__ weights, const float *__restrict__ scales,
         const uint4 *__restrict__ x, float *__restrict__ y, int rows, int chunks) {
    __shared__ uint4 shared_x[WORDS * MOST_CHUNKS];
#pragma unroll
    for (int step = 0; step < WORDS * MOST_CHUNKS; step += THREADS) {
        const int i = step + threadIdx.x;
        shared_x[place_of(i / WORDS, i % WORDS)] = x[min(i, WORDS * chunks - 1)];
    }
    __syncthreads();

    const int lane = threadIdx.x % LANES, top = (blockIdx.x * THREADS + threadIdx.x) / LANES * ROWS;
    const int groups = (chunks + CHUNKS_IN_A_GROUP - 1) / CHUNKS_IN_A_GROUP;
    float sums[ROWS] = {};
    for (int chunk = lane; chunk < chunks; chunk += LANES) {
        uint4 codes[ROWS];
        float scale[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const int row = min(top + r, rows - 1);
            codes[r] = gpu_load_streaming(&weights[row * chunks + chunk]);
            scale[r] = scales[row * groups + chunk / CHUNKS_IN_A_GROUP];
        }
        float2 wide[CHUNK / 2];
        const float offset = -OFFSET * widen(shared_x, chunk, wide);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const float front = add_word(add_word(offset, codes[r].x, wide), codes[r].y, wide + 4);
            const float all =
                add_word(add_word(front, codes[r].z, wide + 8), codes[r].w, wide + 12);
            sums[r] += all * scale[r];
        }
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        for (int apart = LANES / 2; apart > 0; apart /= 2) sums[r] += __shfl_xor(sums[r], apart);
        if (lane == 0 && top + r < rows) y[top + r] = sums[r];
    }
}

extern "C" void solve(const int *weights, const float *scales, const half *x, float *y, int rows,
                      int cols) {
    gemv<<<(rows + ROWS_A_BLOCK - 1) / ROWS_A_BLOCK, THREADS>>>(
        (const uint4 *)weights, scales, (const uint4 *)x, y, rows, cols / CHUNK);
}
