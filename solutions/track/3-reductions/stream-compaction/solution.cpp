// Keeps the positive values, in order, in one pass. A value's place is the number kept before it:
// in its warp, by a scan; in its block, through shared memory; in earlier tiles, by looking back.
#include "gpu.h"

enum {
    THREADS = 256,
    LOADS = 7, // with 8, two blocks would not fit in an AMD CU's 64 KiB
    TILE = 4 * LOADS * THREADS,
    LEAST_WARP_SIZE = 32
};

#include "../look_back.h"

// Zeros stand for what lies past the end, since they are not kept.
__device__ float4 load_ragged(const float *in, int i, int n) {
    return make_float4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0,
                       i + 3 < n ? in[i + 3] : 0);
}

// Packs a warp's positive values into `packed`.
__device__ void pack(const float4 *own, float *packed, int lane) {
    int kept = 0;
#pragma unroll
    for (int load = 0; load < LOADS; load++) {
        const float4 v = own[load];
        const int end = kept + scan_warp((v.x > 0) + (v.y > 0) + (v.z > 0) + (v.w > 0), lane);
        float *place = packed + end;
        if (v.w > 0) *--place = v.w;
        if (v.z > 0) *--place = v.z;
        if (v.y > 0) *--place = v.y;
        if (v.x > 0) *--place = v.x;
        kept = __shfl(end, warpSize - 1);
    }
}

// Tiles are handed out as blocks start, so a block only ever waits for one that is already running.
__global__ void __launch_bounds__(THREADS)
    compact(const float *__restrict__ in, float *__restrict__ out, int *count, int n) {
    __shared__ int tile, before_tile, kept_by_warp[THREADS / LEAST_WARP_SIZE];
    __shared__ float packed[TILE];
    if (threadIdx.x == 0) tile = atomicAdd(&next_tile, 1);
    __syncthreads();
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    const int part = 4 * warp * LOADS * warpSize, first = tile * TILE + part + 4 * lane;
    float4 own[LOADS];
    if ((tile + 1) * TILE <= n) {
#pragma unroll
        for (int i = 0; i < LOADS; i++) own[i] = ((const float4 *)&in[first])[i * warpSize];
    } else {
#pragma unroll
        for (int i = 0; i < LOADS; i++) own[i] = load_ragged(in, first + 4 * i * warpSize, n);
    }
    prefetch_later_tile(in, tile, n);

    // Later tiles wait for this one's count, so that comes before the packing. With `pack`'s own
    // test here, the compiler would keep all the results in registers, and fewer blocks would fit.
    int kept = 4 * LOADS;
#pragma unroll
    for (int i = 0; i < LOADS; i++)
        kept -= (own[i].x <= 0) + (own[i].y <= 0) + (own[i].z <= 0) + (own[i].w <= 0);
    kept = warp_sum(kept);
    if (lane == 0) kept_by_warp[warp] = kept;
    __syncthreads();

    int before = 0, in_tile = 0;
    for (int other = 0; other < THREADS / warpSize; other++) {
        if (other == warp) before = in_tile;
        in_tile += kept_by_warp[other];
    }
    if (threadIdx.x == 0) publish(tile, OWN_TOTAL, in_tile);
    pack(own, packed + part, lane);
    if (warp == 0) {
        const int earlier = total_before(tile, lane);
        if (lane == 0) publish(tile, TOTAL_SO_FAR, earlier + in_tile);
        if (lane == 0) before_tile = earlier;
        if (lane == 0 && tile == (int)gridDim.x - 1) *count = earlier + in_tile;
    }
    __syncthreads();
    out += before_tile + before;
    for (int i = lane; i < kept; i += warpSize) out[i] = packed[part + i];
}

extern "C" void solve(const float *in, float *out, int *count, int n) {
    const int tiles = prepare_tiles(in, n);
    compact<<<tiles, THREADS>>>(in, out, count, n);
}
