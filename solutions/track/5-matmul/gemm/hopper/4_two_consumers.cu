// Two consumers. A tile of 128 x 256 asks a quarter less of L2 for each FLOP. Its sums need two
// warpgroups, and the registers that the producer's warpgroup gives up.
#include "scaled_sum.h"

enum { WIDTH = 256, CONSUMERS = 2, THREADS = (1 + CONSUMERS) * WARPGROUP };
typedef ring<stage<WIDTH>, 4> room;

__global__ void __launch_bounds__(THREADS, 1)
    gemm(const __grid_constant__ product of, scaled_sum out) {
    room &stages = room_of<room>();
    const corner tile = {0, (int)blockIdx.y * HEIGHT, (int)blockIdx.x * WIDTH};
    if (threadIdx.x == 0) stages.init(CONSUMERS);
    __syncthreads();

    const int role = warpgroup_index();
    unsigned turn = 0;
    if (role == CONSUMERS) {
        give_up_registers<40>();
        for (int start = 0; threadIdx.x % WARPGROUP == 0 && start < of.k; start += DEPTH, turn++)
            stages.claim(turn).load(of, tile, start, stages.landed(turn));
    } else {
        take_registers<232>();
        float sums[WIDTH / 2];
        add_up(stages, turn, of.k, role * WGMMA_ROWS, sums, [](int) {});
        out.store(of, tile.row + role * WGMMA_ROWS, tile.col, sums);
    }
}

extern "C" void solve(const half *a, const half *b, const half *c, const float *alpha,
                      const float *beta, half *d, int m, int n, int k) {
    launch<room>(gemm, dim3(tiles_in(n, WIDTH), tiles_in(m, HEIGHT)), THREADS,
                 product(a, b, 1, m, n, k), scaled_sum{c, alpha, beta, d});
}
