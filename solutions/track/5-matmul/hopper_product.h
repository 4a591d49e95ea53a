// The top rung of an fp16 product. A finished tile is rounded into registers, and the matrix cores
// go on to the next at once. The results leave meanwhile, a quarter at a time, and each quarter's
// registers then take what the new tile will need at its end. If all left at once, the stages'
// loads would wait behind them.
#include "hopper_tiles.h"

enum { WIDTH = 256, CLUSTER = 2, CONSUMERS = 2, THREADS = (1 + CONSUMERS) * WARPGROUP };
enum { WARPS = HEIGHT / 16, PARTS = WIDTH / BOX_COLS, PATCHES = BOX_COLS / 16 };

// What a warp has for its 16 rows of a tile.
struct warp_tile {
    outbox<BOX_COLS> &out;
    box<16> &in;
    mbarrier &landed; // in `in`
    corner at;
    patch held[PARTS][PATCHES];

    __device__ corner corner_of(int part) const {
        return {at.layer, at.row, at.col + part * BOX_COLS};
    }
    __device__ void load(const CUtensorMap &map, corner from) {
        proxy_fence(); // after the reads of the part before
        __syncwarp();
        if (threadIdx.x % WARP != 0) return;
        landed.arrive_expecting(sizeof in);
        tma_load(in, map, from, landed);
    }
    __device__ __forceinline__ void take(int part) {
        landed.wait(part); // a tile has an even number of parts, so the parity is the part's
#pragma unroll
        for (int i = 0; i < PATCHES; i++) held[part][i].load(&in, i);
    }
    __device__ __forceinline__ void hold(const float *sums) {
#pragma unroll
        for (int i = 0; i < PARTS * PATCHES; i++) held[i / PATCHES][i % PATCHES].set(sums + 8 * i);
    }
    __device__ __forceinline__ void fill_outbox(int part) {
        out.await_free();
#pragma unroll
        for (int i = 0; i < PATCHES; i++) held[part][i].store(out.boxes, i);
    }
};

// Small boxes for the warps leave room for a fourth stage.
struct room {
    ring<stage<WIDTH>, 4, CLUSTER> stages;
    outbox<BOX_COLS> out[WARPS];
    box<16> in[WARPS];
    mbarrier landed[WARPS];
};

// The blocks of a cluster lie one below another.
__device__ inline corner own_tile(const product &of, int index) {
    corner tile = of.tile_at(index, CLUSTER * HEIGHT, WIDTH);
    tile.row += blockIdx.x % CLUSTER * HEIGHT;
    return tile;
}

// An Epilogue can `load` a part's inputs if it HAS_INPUTS, `finish` the sums into `held`, and
// `send` the outbox.
template <typename Epilogue>
__device__ __forceinline__ void consume(const product &of, const Epilogue &epilogue, room &shared) {
    const int warp = warp_index(), first = blockIdx.x / CLUSTER, steps = tiles_in(of.k, DEPTH);
    warp_tile own = {shared.out[warp], shared.in[warp], shared.landed[warp]};
    float sums[WIDTH / 2];
    corner before;
    unsigned turn = 0;
    for (int i = first; i < of.count_tiles(CLUSTER * HEIGHT, WIDTH); i += gridDim.x / CLUSTER) {
        add_up(shared.stages, turn, of.k, warp / 4 * WGMMA_ROWS, sums, [&](int step) {
            if (step == 0) {
                before = own.at;
                own.at = own_tile(of, i);
                own.at.row += 16 * warp;
            }
#pragma unroll
            for (int part = 0; part <= PARTS; part++) {
                if (step != part * steps / (PARTS + 1)) continue;
                if (Epilogue::HAS_INPUTS && part > 0) own.take(part - 1);
                if (part == PARTS) continue;
                if (i != first) {
                    own.fill_outbox(part);
                    epilogue.send(own.out,
                                  {before.layer, before.row, before.col + part * BOX_COLS});
                }
                if constexpr (Epilogue::HAS_INPUTS) epilogue.load(own, part);
            }
        });
        epilogue.finish(own, sums);
    }
#pragma unroll
    for (int part = 0; part < PARTS; part++) {
        own.fill_outbox(part);
        epilogue.send(own.out, own.corner_of(part));
    }
    tma_store_wait();
}

template <typename Epilogue>
__global__ void __cluster_dims__(CLUSTER) __launch_bounds__(THREADS, 1)
    multiply(const __grid_constant__ product of, const __grid_constant__ Epilogue epilogue) {
    room &shared = room_of<room>();
    if (threadIdx.x == 0) shared.stages.init(CONSUMERS);
    if (threadIdx.x < WARPS) shared.landed[threadIdx.x].init(1);
    cluster_sync();

    if (warpgroup_index() == CONSUMERS) {
        give_up_registers<24>();
        const int tiles = threadIdx.x % WARPGROUP ? 0 : of.count_tiles(CLUSTER * HEIGHT, WIDTH);
        unsigned turn = 0;
        for (int i = blockIdx.x / CLUSTER; i < tiles; i += gridDim.x / CLUSTER) {
            const corner tile = own_tile(of, i);
            for (int start = 0; start < of.k; start += DEPTH, turn++)
                shared.stages.claim(turn).load_shared_out(of, tile, start,
                                                          shared.stages.landed(turn), CLUSTER);
        }
    } else {
        take_registers<240>();
        consume(of, epilogue, shared);
    }
    cluster_sync(); // the other block may still be handing stages back to this one
}

// No more clusters than it takes to finish in as few rounds, so that each round is a whole patch.
template <typename Epilogue> void multiply_all(const product &of, const Epilogue &epilogue) {
    const int tiles = of.count_tiles(CLUSTER * HEIGHT, WIDTH);
    const int rounds = tiles_in(tiles, count_sms() / CLUSTER);
    launch<room>(multiply<Epilogue>, CLUSTER * tiles_in(tiles, rounds), THREADS, of, epilogue);
}
