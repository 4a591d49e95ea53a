// The decoupled look-back: how a tile learns the total of all before it, within one launch.
// The file that includes this defines THREADS and TILE.

enum { MOST_TILES = (1 << 26) / TILE + 1, LINE_BYTES = 128, AHEAD_BYTES = 4 << 20 };

// A state and a total share one word, so that neither can be seen without the other. Each word has
// a cache line to itself, or hundreds of blocks would queue for the same few.
typedef unsigned long long status;
enum { NOT_READY, OWN_TOTAL, TOTAL_SO_FAR };
enum { APART = LINE_BYTES / sizeof(status) };
__device__ status published[MOST_TILES * APART];
__device__ int next_tile;

// It also asks for the first tiles, so that the bus is at work while the next kernel starts.
__global__ void clear(int tiles, const char *in, int bytes) {
    const int word = blockIdx.x * THREADS + threadIdx.x;
    if (word < tiles * APART) published[word] = NOT_READY;
    if (word == 0) next_tile = 0;
    if (word < min(bytes, (int)AHEAD_BYTES) / LINE_BYTES) gpu_prefetch(&in[word * LINE_BYTES]);
}

template <typename Value> int prepare_tiles(const Value *in, int n) {
    const int tiles = (n + TILE - 1) / TILE;
    clear<<<(tiles * APART + THREADS - 1) / THREADS, THREADS>>>(tiles, (const char *)in,
                                                                n * sizeof *in);
    return tiles;
}

__device__ void publish(int tile, int state, int total) {
    *(volatile status *)&published[tile * APART] = (status)state << 32 | (unsigned)total;
}

__device__ int warp_sum(int value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_xor(value, offset);
    return value;
}

// One warp looks at a warp's worth of earlier tiles at a time, back to one that knows all before
// it.
__device__ int total_before(int tile, int lane) {
    int total = 0;
    for (int other = tile - 1 - lane;; other -= warpSize) {
        status seen = (status)(other < 0 ? TOTAL_SO_FAR : NOT_READY) << 32;
        do {
            if (seen >> 32 == NOT_READY) seen = *(volatile status *)&published[other * APART];
        } while (__any(seen >> 32 == NOT_READY));
        const int first_complete =
            __ffsll((long long)__ballot(seen >> 32 == TOTAL_SO_FAR)); // from 1; or 0
        total += first_complete == 0 || lane < first_complete ? (int)seen : 0;
        if (first_complete) return warp_sum(total);
    }
}

// A block that looks back has no loads in flight. So it first asks for a later block's tile, which
// keeps the bus busy. That is far enough ahead to arrive in time, and near enough to stay in L2.
template <typename Value> __device__ void prefetch_later_tile(const Value *in, int tile, int n) {
    enum { LINE = LINE_BYTES / sizeof(Value), AHEAD = AHEAD_BYTES / sizeof(Value) };
    for (int i = threadIdx.x * LINE; i < TILE; i += THREADS * LINE)
        gpu_prefetch(&in[min(tile * TILE + AHEAD + i, n - 1)]);
}

__device__ int scan_warp(int value, int lane) {
    for (int offset = 1; offset < warpSize; offset *= 2) {
        const int earlier = __shfl_up(value, offset);
        if (lane >= offset) value += earlier;
    }
    return value;
}
