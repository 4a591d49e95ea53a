// A block takes one KV head of one sequence, so the cache is read once for all the heads that share
// it: they are the rows of a tile. A page is one tile of keys, and each warp takes its own pages.
#include "../online_softmax.h"

enum { PAGE = TILE_SIDE, WARPS = 2, THREADS = WARPS * TILE_LANES };
enum { ACROSS = HEAD_SIZE / PIECE, DOWN = TILE_LANES / ACROSS, OWN_PIECES = PAGE / DOWN };

// A lane's part of a page, which waits in its registers while the page before is in use.
struct page_part {
    uint4 pieces[OWN_PIECES];
};

// Rows from `count` on become zeros.
__device__ __forceinline__ page_part load_page(const half *page, int count, int lane) {
    page_part own;
#pragma unroll
    for (int i = 0; i < OWN_PIECES; i++) {
        const int row = i * DOWN + lane / ACROSS;
        own.pieces[i] =
            row < count ? ((const uint4 *)page)[i * TILE_LANES + lane] : make_uint4(0, 0, 0, 0);
    }
    return own;
}

__device__ __forceinline__ void store_page(shared_row *to, const page_part &own, int lane) {
#pragma unroll
    for (int i = 0; i < OWN_PIECES; i++)
        *(uint4 *)&to[i * DOWN + lane / ACROSS][lane % ACROSS * PIECE] = own.pieces[i];
}

// What each warp found, for the block to merge.
struct warp_result {
    float out[TILE_SIDE][HEAD_SIZE + 4], peak[TILE_SIDE], total[TILE_SIDE];
};

union __align__(16) block_room {
    shared_row pages[WARPS][2][PAGE];
    warp_result results[WARPS];
};

__device__ __forceinline__ void publish(const query_tile<1> &own, warp_result &result) {
#pragma unroll
    for (int r = 0; r < TILE_OWN_ROWS; r++) {
        const float total = tile_row_sum(own.total[r]);
        if (tile_col(0) == 0)
            result.peak[tile_row(r)] = own.peak[r], result.total[tile_row(r)] = total;
#pragma unroll
        for (int d = 0; d < HEAD_TILES; d++)
            for (int c = 0; c < TILE_OWN_COLS; c++)
                result.out[tile_row(r)][d * TILE_SIDE + tile_col(c)] = own.out[d].at[r][c];
    }
}

__device__ __forceinline__ float merged(const warp_result *results, int row, int col) {
    float peak = NO_SCORE, total = 0, sum = 0;
    for (int warp = 0; warp < WARPS; warp++) peak = fmaxf(peak, results[warp].peak[row]);
    for (int warp = 0; warp < WARPS; warp++) {
        const float weight = exp2f(results[warp].peak[row] - peak);
        total += weight * results[warp].total[row];
        sum += weight * results[warp].out[row][col];
    }
    return sum / total;
}

__global__ void __launch_bounds__(THREADS)
    decode(const half *q, const half *k, const half *v, const int *page_table, const int *lengths,
           half *out, int group, int pages_each) {
    __shared__ block_room room;
    __shared__ __align__(16) shared_row queries[TILE_SIDE];
    const int t = threadIdx.x, warp = t / TILE_LANES, lane = t % TILE_LANES;
    const int length = lengths[blockIdx.y], *pages = &page_table[blockIdx.y * pages_each];
    const int q_start = (blockIdx.y * gridDim.x + blockIdx.x) * group * HEAD_SIZE;
    shared_row *keys = room.pages[warp][0], *values = room.pages[warp][1];
    auto start_of = [&](int token) {
        return (pages[min(token, length - 1) / PAGE] * gridDim.x + blockIdx.x) * PAGE * HEAD_SIZE;
    };
    query_tile<1> own[1];

    // The first page does not wait for the length.
    int start = (pages[min(warp, pages_each - 1)] * gridDim.x + blockIdx.x) * PAGE * HEAD_SIZE;
    fetch_rows<TILE_SIDE, THREADS>(queries, q + q_start, group, t);
    page_part next_keys = load_page(k + start, length - warp * PAGE, lane);
    page_part next_values = load_page(v + start, length - warp * PAGE, lane);
    start = start_of((warp + WARPS) * PAGE);
    await_rows();
    for (int step = 0; step < length; step += WARPS * PAGE) {
        const int first = step + warp * PAGE, next = first + WARPS * PAGE;
        store_page(keys, next_keys, lane);
        next_keys = load_page(k + start, length - next, lane);
        store_page(values, next_values, lane);
        next_values = load_page(v + start, length - next, lane);
        start = start_of(next + WARPS * PAGE);
        __syncthreads();
        score(own, queries, keys);
        own[0].mask([&](int) { return length - first; });
        own[0].weigh();
        add_values(own, values);
        __syncthreads();
    }
    publish(own[0], room.results[warp]);
    __syncthreads();
#pragma unroll 4
    for (int i = t; i < group * HEAD_SIZE; i += THREADS)
        out[q_start + i] = __float2half(merged(room.results, i / HEAD_SIZE, i % HEAD_SIZE));
}

extern "C" void solve(const half *q, const half *k, const half *v, const int *page_table,
                      const int *lengths, half *out, int sequences, int heads, int kv_heads,
                      int pages_each) {
    decode<<<dim3(kv_heads, sequences), THREADS>>>(q, k, v, page_table, lengths, out,
                                                   heads / kv_heads, pages_each);
}
