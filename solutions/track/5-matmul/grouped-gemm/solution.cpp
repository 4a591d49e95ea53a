// One launch for all the groups, with no trip to the host: each block finds its own group.
// A group's leftover rows get a tile that is only as tall as they need. The tallest tiles come
// first in the grid, so that the smallest jobs even out the end.
#include "../fp32_product.h"

enum { STEP = 4 * DOWN }; // between heights: a thread reads four rows at once

struct tile_of_group {
    int group, top, height;
};

// Its height is 0 if there are not so many tiles.
__device__ inline tile_of_group find_tile(const int *ends, int groups, int index) {
    for (int height = TILE; height > 0; height -= STEP)
        for (int group = 0, start = 0; group < groups; start = ends[group++]) {
            const int padded = (ends[group] - start + STEP - 1) / STEP * STEP;
            const int count = height == TILE ? padded / TILE : padded % TILE == height;
            const int above = height == TILE ? index : padded / TILE;
            if (index < count) return {group, start + above * TILE, height};
            index -= count;
        }
    return {0, 0, 0};
}

// Ragged shapes make do with one height.
template <bool WHOLE, int HEIGHT = TILE>
__device__ __forceinline__ void multiply_tile_of(int height, const float *a, const float *b,
                                                 float *c, int top, int end, int n, int k) {
    if constexpr (WHOLE && HEIGHT > STEP)
        if (height < HEIGHT)
            return multiply_tile_of<WHOLE, HEIGHT - STEP>(height, a, b, c, top, end, n, k);
    multiply_tile<WHOLE, HEIGHT>(a, b, c, top, end, n, k);
}

template <bool WHOLE>
PRODUCT_KERNEL multiply_groups(const float *a, const float *b, const int *ends, float *c,
                               int groups, int n, int k) {
    const tile_of_group own = find_tile(ends, groups, blockIdx.y);
    if (own.height == 0) return;
    multiply_tile_of<WHOLE>(own.height, a, b + (size_t)own.group * k * n, c, own.top,
                            ends[own.group], n, k);
}

extern "C" void solve(const float *a, const float *b, const int *ends, float *c, int groups, int m,
                      int n, int k) {
    // Each group adds at most one partial tile. Blocks that are left over return at once.
    const dim3 grid(tiles_over(n), m / TILE + groups);
    if (is_whole(n, k))
        multiply_groups<true><<<grid, THREADS>>>(a, b, ends, c, groups, n, k);
    else
        multiply_groups<false><<<grid, THREADS>>>(a, b, ends, c, groups, n, k);
}
