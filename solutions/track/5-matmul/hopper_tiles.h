// A stage of an fp16 product on Hopper, and the order of its tiles.
#include "../hopper_blocks.h"

enum { HEIGHT = 128, DEPTH = BOX_COLS, SLICES = DEPTH / WGMMA_DEPTH };

struct product {
    CUtensorMap a, b;
    int layers, m, n, k;

    product(const half *a, const half *b, int layers, int m, int n, int k)
        : a(tensor_map(a, layers, m, k, HEIGHT)), b(tensor_map(b, layers, k, n, DEPTH)),
          layers(layers), m(m), n(n), k(k) {}

    __host__ __device__ int count_tiles(int height, int width) const {
        return layers * tiles_in(m, height) * tiles_in(n, width);
    }

    // Tiles go down bands of 2048 rows, a column at a time. Those that run together then cover a
    // patch that is nearly square, and share its rows of a and its columns of b in L2.
    __device__ corner tile_at(int index, int height, int width) const {
        const int down = tiles_in(m, height), across = tiles_in(n, width), band = 2048 / height;
        const int in_layer = index % (down * across), first = in_layer / (band * across) * band;
        const int in_band = in_layer - first * across, rows = min(band, down - first);
        return {index / (down * across), (first + in_band % rows) * height, in_band / rows * width};
    }
};

// 64 columns of a tile's rows of a, and 64 rows of its columns of b.
template <int WIDTH> struct stage {
    box<HEIGHT> a;
    box<DEPTH> b[WIDTH / BOX_COLS];

    __device__ void load(const product &of, corner tile, int start, mbarrier &landed) {
        tma_load(a, of.a, {tile.layer, tile.row, start}, landed);
        for (int i = 0; i < WIDTH / BOX_COLS; i++)
            tma_load(b[i], of.b, {tile.layer, start, tile.col + i * BOX_COLS}, landed);
    }

    // The blocks of a cluster lie one below another. Each loads its share of b for them all.
    __device__ void load_shared_out(const product &of, corner tile, int start, mbarrier &landed,
                                    int blocks) {
        tma_load(a, of.a, {tile.layer, tile.row, start}, landed);
        for (int i = blockIdx.x % blocks; i < WIDTH / BOX_COLS; i += blocks)
            tma_multicast(b[i], of.b, {tile.layer, start, tile.col + i * BOX_COLS}, landed, blocks);
    }

    // Starts on the 64 rows from `top`. The first stage of a tile replaces the sums.
    __device__ void multiply(float (&sums)[WIDTH / 2], int top, bool is_first) const {
#pragma unroll
        for (int slice = 0; slice < SLICES; slice++)
            wgmma(sums, columns_of(a, slice, top), rows_of(b, slice), slice > 0 || !is_first);
    }
};

// A consumer's 64 rows of one tile. It starts on a stage before it waits for the one before, so the
// matrix cores always have work in hand. `meanwhile` is called after each step.
template <typename Ring, int SUMS, typename Meanwhile>
__device__ __forceinline__ void add_up(Ring &stages, unsigned &turn, int k, int top,
                                       float (&sums)[SUMS], Meanwhile meanwhile) {
    const int steps = tiles_in(k, DEPTH);
    for (int step = 0; step < steps; step++, turn++) {
        const auto &next = stages.await(turn);
        wgmma_fence(sums);
        next.multiply(sums, top, step == 0);
        wgmma_commit();
        wgmma_wait<1>();
        if (step > 0) stages.hand_back(turn - 1);
        meanwhile(step);
    }
    wgmma_wait<0>(sums);
    stages.hand_back(turn - 1);
}
