// Clusters. Two blocks take tiles that lie one below the other, and so need the same columns of b.
// Each loads half of them into both, which asks a third less of L2.
#include "scaled_sum.h"

enum { WIDTH = 256, CLUSTER = 2, CONSUMERS = 2, THREADS = (1 + CONSUMERS) * WARPGROUP };
typedef ring<stage<WIDTH>, 4, CLUSTER> room;

__device__ inline corner own_tile(const product &of, int index) {
    const corner both = of.tile_at(index, CLUSTER * HEIGHT, WIDTH);
    return {0, both.row + (int)blockIdx.x % CLUSTER * HEIGHT, both.col};
}

__global__ void __cluster_dims__(CLUSTER) __launch_bounds__(THREADS, 1)
    gemm(const __grid_constant__ product of, scaled_sum out) {
    room &stages = room_of<room>();
    if (threadIdx.x == 0) stages.init(CONSUMERS);
    cluster_sync();

    const int tiles = of.count_tiles(CLUSTER * HEIGHT, WIDTH), role = warpgroup_index();
    const int first = blockIdx.x / CLUSTER, clusters = gridDim.x / CLUSTER;
    unsigned turn = 0;
    if (role == CONSUMERS) {
        give_up_registers<40>();
        for (int i = first; threadIdx.x % WARPGROUP == 0 && i < tiles; i += clusters) {
            const corner tile = own_tile(of, i);
            for (int start = 0; start < of.k; start += DEPTH, turn++)
                stages.claim(turn).load_shared_out(of, tile, start, stages.landed(turn), CLUSTER);
        }
    } else {
        take_registers<232>();
        float sums[WIDTH / 2];
        for (int i = first; i < tiles; i += clusters) {
            const corner tile = own_tile(of, i);
            add_up(stages, turn, of.k, role * WGMMA_ROWS, sums, [](int) {});
            out.store(of, tile.row + role * WGMMA_ROWS, tile.col, sums);
        }
    }
    cluster_sync(); // the other block may still be handing stages back to this one
}

extern "C" void solve(const half *a, const half *b, const half *c, const float *alpha,
                      const float *beta, half *d, int m, int n, int k) {
    const product of(a, b, 1, m, n, k);
    const int clusters = std::min(count_sms() / CLUSTER, of.count_tiles(CLUSTER * HEIGHT, WIDTH));
    launch<room>(gemm, CLUSTER * clusters, THREADS, of, scaled_sum{c, alpha, beta, d});
}
