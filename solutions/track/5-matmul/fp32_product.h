// One block's 128 x 128 tile of an fp32 product, on four warps: 16 x 8 results a thread, or 8 x 8
// where a warp has 64 lanes.
// Wide loads leave nearly every issue slot to the FMAs: 6 loads from shared memory for 128 of them.
// The next stage is fetched while this one is multiplied, which hides the latency of global memory
// and saves one of the two barriers.
#include "gpu.h"
#include "tile.h"

enum { TILE = 128, THREADS = 4 * TILE_LANES };
enum { ACROSS = 16, DOWN = THREADS / ACROSS, OWN_COLS = TILE / ACROSS };
// Deeper stages need fewer barriers. At 16, two blocks take just over 64 KiB.
enum { DEPTH = TILE_SHARED_BYTES > 64 << 10 ? 16 : 8 };

// If WHOLE, no tile crosses the edge in n or in k.
inline bool is_whole(int n, int k) {
    return n % TILE == 0 && k % DEPTH == 0;
}

__host__ __device__ inline int tiles_over(int length) {
    return (length + TILE - 1) / TILE;
}

// Four floats of a row, of which so many are `inside` the matrix. The others are zeros.
template <bool WHOLE> __device__ float4 load_four(const float *from, int inside) {
    float four[4] = {0};
    for (int i = 0; !WHOLE && i < 4; i++)
        if (i < inside) four[i] = from[i];
    return WHOLE ? *(const float4 *)from : make_float4(four[0], four[1], four[2], four[3]);
}

// A wide store needs four registers in a row. Adding 0 copies the sums into such, so that until
// then the compiler may keep each in the register bank that suits its FMAs.
template <bool WHOLE> __device__ void store_four(float *to, int inside, const float *four) {
    if (WHOLE)
        *(float4 *)to = make_float4(four[0] + 0.F, four[1] + 0.F, four[2] + 0.F, four[3] + 0.F);
    for (int i = 0; !WHOLE && i < 4; i++)
        if (i < inside) to[i] = four[i];
}

__device__ inline void read_four(const float *from, float *to) {
    const float4 four = *(const float4 *)from;
    to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

// a's part is stored turned, so that a thread's rows lie side by side. The padding spreads the
// stores that turn it over the banks.
struct __align__(16) stage {
    float a[DEPTH][TILE + 4], b[DEPTH][TILE];
};

// The same two for tiles of every height.
__device__ inline stage *two_stages() {
    __shared__ stage stages[2];
    return stages;
}

// A thread's share of a stage, on its way through registers.
template <bool WHOLE, int HEIGHT> struct fetcher {
    enum { A_AT_ONCE = 4 * THREADS / DEPTH, A_FETCHES = (HEIGHT + A_AT_ONCE - 1) / A_AT_ONCE };
    enum { B_AT_ONCE = 4 * THREADS / TILE, B_FETCHES = DEPTH / B_AT_ONCE };
    const int t = threadIdx.x, a_row = t / (DEPTH / 4), a_k = t % (DEPTH / 4) * 4;
    const int b_k = t / (TILE / 4), b_col = t % (TILE / 4) * 4;
    const float *own_a[A_FETCHES], *own_b;
    float4 next_a[A_FETCHES], next_b[B_FETCHES];

    // Rows past the end repeat the last one, and are not stored. That keeps tests out of the loads.
    __device__ __forceinline__ fetcher(const float *a, const float *b, int top, int left, int m,
                                       int n, int inner) {
#pragma unroll
        for (int f = 0; f < A_FETCHES; f++)
            own_a[f] = a + min(top + a_row + f * A_AT_ONCE, m - 1) * inner + a_k;
        own_b = b + b_k * n + left + b_col;
    }

    __device__ __forceinline__ void fetch(int start, int left, int n, int inner) {
#pragma unroll
        for (int f = 0; f < A_FETCHES; f++)
            next_a[f] = load_four<WHOLE>(own_a[f] + start, inner - start - a_k);
#pragma unroll
        for (int f = 0; f < B_FETCHES; f++) {
            const int k = start + f * B_AT_ONCE;
            next_b[f] = load_four<WHOLE>(own_b + k * n, k + b_k < inner ? n - left - b_col : 0);
        }
    }

    __device__ __forceinline__ void put(stage &into) const {
#pragma unroll
        for (int f = 0; f < A_FETCHES; f++) {
            into.a[a_k][a_row + f * A_AT_ONCE] = next_a[f].x;
            into.a[a_k + 1][a_row + f * A_AT_ONCE] = next_a[f].y;
            into.a[a_k + 2][a_row + f * A_AT_ONCE] = next_a[f].z;
            into.a[a_k + 3][a_row + f * A_AT_ONCE] = next_a[f].w;
        }
#pragma unroll
        for (int f = 0; f < B_FETCHES; f++)
            *(float4 *)&into.b[b_k + f * B_AT_ONCE][b_col] = next_b[f];
    }
};

// The FMAs zigzag, so that each shares a factor with the one before, and reads one register fewer.
template <int OWN_ROWS>
__device__ __forceinline__ void add_stage(const stage &from, int own_row, int own_col,
                                          float (&sums)[OWN_ROWS][OWN_COLS]) {
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        float a[OWN_ROWS], b[OWN_COLS];
#pragma unroll
        for (int i = 0; i < OWN_ROWS; i += 4) read_four(&from.a[k][own_row + i], a + i);
#pragma unroll
        for (int j = 0; j < OWN_COLS; j += 4) read_four(&from.b[k][own_col + j * ACROSS], b + j);
#pragma unroll
        for (int i = 0; i < OWN_ROWS; i++)
#pragma unroll
            for (int step = 0; step < OWN_COLS; step++) {
                const int j = i % 2 ? step : OWN_COLS - 1 - step;
                sums[i][j] += a[i] * b[j];
            }
    }
}

// The 2 keeps a thread to as few registers as lets two blocks share an SM. On AMD it means
// wavefronts for each SIMD.
#define PRODUCT_KERNEL __global__ void __launch_bounds__(THREADS, 2)

// The tile of c whose first row is `top`, in the column of tiles blockIdx.x.
template <bool WHOLE, int HEIGHT = TILE>
__device__ __forceinline__ void multiply_tile(const float *a, const float *b, float *c, int top,
                                              int m, int n, int inner) {
    enum { OWN_ROWS = HEIGHT / DOWN };
    stage *stages = two_stages();
    const int left = blockIdx.x * TILE, t = threadIdx.x;
    // A thread's rows are in a run, and its columns are 4 in each half of the tile. Two
    // neighbouring lanes have the same columns, which halves the passes of shared memory that b
    // takes.
    const int own_row = (t / (2 * ACROSS) * 2 + t % 2) * OWN_ROWS, own_col = t / 2 % ACROSS * 4;
    fetcher<WHOLE, HEIGHT> next(a, b, top, left, m, n, inner);
    float sums[OWN_ROWS][OWN_COLS] = {};
    next.fetch(0, left, n, inner);
    for (int start = 0, now = 0; start < inner; start += DEPTH, now ^= 1) {
        next.put(stages[now]);
        __syncthreads();
        if (start + DEPTH < inner) next.fetch(start + DEPTH, left, n, inner);
        add_stage(stages[now], own_row, own_col, sums);
    }
#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++)
#pragma unroll
        for (int j = 0; j < OWN_COLS; j += 4) {
            const int row = top + own_row + i, col = left + own_col + j * ACROSS;
            if (row < m) store_four<WHOLE>(&c[row * n + col], n - col, &sums[i][j]);
        }
}
