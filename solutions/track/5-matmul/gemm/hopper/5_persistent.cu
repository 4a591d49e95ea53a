// Persistent blocks. One stays on each SM, and takes tile after tile in an order that suits L2. Its
// producer fills the ring for the next tile while the consumers store this one.
#include "scaled_sum.h"

enum { WIDTH = 256, CONSUMERS = 2, THREADS = (1 + CONSUMERS) * WARPGROUP };
typedef ring<stage<WIDTH>, 4> room;

__global__ void __launch_bounds__(THREADS, 1)
    gemm(const __grid_constant__ product of, scaled_sum out) {
    room &stages = room_of<room>();
    if (threadIdx.x == 0) stages.init(CONSUMERS);
    __syncthreads();

    const int tiles = of.count_tiles(HEIGHT, WIDTH), role = warpgroup_index();
    unsigned turn = 0;
    if (role == CONSUMERS) {
        give_up_registers<40>();
        for (int i = blockIdx.x; threadIdx.x % WARPGROUP == 0 && i < tiles; i += gridDim.x) {
            const corner tile = of.tile_at(i, HEIGHT, WIDTH);
            for (int start = 0; start < of.k; start += DEPTH, turn++)
                stages.claim(turn).load(of, tile, start, stages.landed(turn));
        }
    } else {
        take_registers<232>();
        float sums[WIDTH / 2];
        for (int i = blockIdx.x; i < tiles; i += gridDim.x) {
            const corner tile = of.tile_at(i, HEIGHT, WIDTH);
            add_up(stages, turn, of.k, role * WGMMA_ROWS, sums, [](int) {});
            out.store(of, tile.row + role * WGMMA_ROWS, tile.col, sums);
        }
    }
}

extern "C" void solve(const half *a, const half *b, const half *c, const float *alpha,
                      const float *beta, half *d, int m, int n, int k) {
    const product of(a, b, 1, m, n, k);
    launch<room>(gemm, std::min(count_sms(), of.count_tiles(HEIGHT, WIDTH)), THREADS, of,
                 scaled_sum{c, alpha, beta, d});
}
