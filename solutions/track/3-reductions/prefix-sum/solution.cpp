// out[i] = in[0] + ... + in[i], in one pass: 8 bytes an element, like a copy. Each block scans a
// tile, and learns what comes before it by looking back at what earlier blocks have published.
#include "gpu.h"

enum { THREADS = 512, LOADS = 9, TILE = 4 * LOADS * THREADS, LEAST_WARP_SIZE = 32 };

#include "../look_back.h"

// Zeros stand for what lies past the end, where there are only `left` more.
__device__ int4 load_ragged(const int *from, int left) {
    if (left >= 4) return *(const int4 *)from;
    return make_int4(left > 0 ? from[0] : 0, left > 1 ? from[1] : 0, left > 2 ? from[2] : 0, 0);
}

// Stores the running totals of four values, given the last of them.
__device__ void store_totals(int *to, int left, int4 v, int last) {
    const int totals[] = {last - v.w - v.z - v.y, last - v.w - v.z, last - v.w};
    if (left >= 4)
        *(int4 *)to = make_int4(totals[0], totals[1], totals[2], last);
    else
#pragma unroll
        for (int i = 0; i < 3; i++)
            if (i < left) to[i] = totals[i];
}

// Tiles are handed out as blocks start, so a block only ever waits for one that is already running.
__global__ void __launch_bounds__(THREADS, 2) scan(const int *in, int *out, int n) {
    __shared__ int tile, before_tile, warp_totals[THREADS / LEAST_WARP_SIZE];
    if (threadIdx.x == 0) tile = atomicAdd(&next_tile, 1);
    __syncthreads();
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize, apart = 4 * warpSize;
    const int first = tile * TILE + warp * LOADS * apart + 4 * lane, left = n - first;
    int4 own[LOADS];
    if ((tile + 1) * TILE <= n) {
#pragma unroll
        for (int i = 0; i < LOADS; i++) own[i] = *(const int4 *)(in + first + i * apart);
    } else {
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            own[i] = load_ragged(in + first + i * apart, left - i * apart);
    }
    prefetch_later_tile(in, tile, n);

    // Later tiles wait for this one's total, so that comes before the scan.
    int total = 0;
#pragma unroll
    for (int i = 0; i < LOADS; i++) total += own[i].x + own[i].y + own[i].z + own[i].w;
    total = warp_sum(total);
    if (lane == 0) warp_totals[warp] = total;
    __syncthreads();

    int before = 0, in_tile = 0;
    for (int other = 0; other < THREADS / warpSize; other++) {
        if (other == warp) before = in_tile;
        in_tile += warp_totals[other];
    }
    if (warp == 0) {
        if (lane == 0) publish(tile, OWN_TOTAL, in_tile);
        const int earlier = total_before(tile, lane);
        if (lane == 0) publish(tile, TOTAL_SO_FAR, earlier + in_tile);
        if (lane == 0) before_tile = earlier;
    }
    __syncthreads();
    before += before_tile;
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        const int so_far = scan_warp(own[i].x + own[i].y + own[i].z + own[i].w, lane);
        store_totals(out + first + i * apart, left - i * apart, own[i], before + so_far);
        before += __shfl(so_far, warpSize - 1);
    }
}

extern "C" void solve(const int *in, int *out, int n) {
    const int tiles = prepare_tiles(in, n);
    scan<<<tiles, THREADS>>>(in, out, n);
}
