// Microbenchmarks of global memory: latency and bandwidth by footprint and by bytes in flight,
// scattered accesses, and atomics.
#ifndef MICRO_MEMORY_H
#define MICRO_MEMORY_H

#include "gpu_words.h"
#include "micro_timer.h"

enum { LINE_BYTES = 128, LINE_WORDS = 32, SECTORS_A_LINE = 4 };
enum { MICRO_THREADS = RL_USUAL_BLOCK_THREADS, MICRO_BLOCKS_A_UNIT = 8, MICRO_UNROLL = 8 };
#define LEAST_FOOTPRINT ((size_t)8 << 10)
#define MOST_FOOTPRINT ((size_t)1 << 30)

// Each line starts with the address of one far from it, and together they make one ring.
static __global__ void link_lines(char *lines, size_t count, size_t stride) {
    const size_t line = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (line < count) *(size_t *)(lines + line * LINE_BYTES) = (line + stride) % count * LINE_BYTES;
}

static __global__ void chase(const char *lines, size_t at, int steps, unsigned *never) {
#pragma unroll 8
    for (int i = 0; i < steps; i++) at = *(const size_t *)(lines + at);
    keep_alive((unsigned)at, never);
}

static double latency_at(micro_timer *timer, size_t bytes) {
    const gpu_machine *gpu = timer->gpu;
    const size_t count = bytes / LINE_BYTES, stride = count / 10 * 6 + 1; // prime to 2 and 3
    link_lines<<<(unsigned)(count / MICRO_THREADS + 1), MICRO_THREADS>>>(gpu->pool, count, stride);
    // Once round the ring, or as much of it as any cache could hold.
    const size_t cached_lines = 2 * gpu->l2_bytes / LINE_BYTES;
    chase<<<1, 1>>>(gpu->pool, 0, count < cached_lines ? (int)count : 0, gpu->tallies);
    size_t line = 0;
    return ns_a_repeat(timer, [&](int steps) {
        chase<<<1, 1>>>(gpu->pool, line * LINE_BYTES, steps, gpu->tallies);
        line = (line + (size_t)steps * stride) % count;
    });
}

__device__ static inline unsigned next_below(unsigned *state, unsigned end) {
    *state = *state * 1664525U + 1013904223U;
    return __umulhi(*state, end);
}

// Each block reads pieces of 4 KiB at random.
static __global__ void __launch_bounds__(MICRO_THREADS)
    read_pieces(const uint4 *words, unsigned pieces, unsigned seed, int repeats, unsigned *never) {
    unsigned sum = 0, state = rl_random_bits(seed + blockIdx.x);
#pragma unroll 4
    for (int i = 0; i < repeats; i++)
        sum += word_sum(words[next_below(&state, pieces) * MICRO_THREADS + threadIdx.x]);
    keep_alive(sum, never);
}

static double bandwidth_at(micro_timer *timer, size_t bytes) {
    const gpu_machine *gpu = timer->gpu;
    const unsigned blocks = MICRO_BLOCKS_A_UNIT * (unsigned)gpu->units;
    const size_t piece_bytes = MICRO_THREADS * sizeof(uint4);
    return (double)(blocks * piece_bytes) / ns_a_repeat(timer, [&](int repeats) {
               read_pieces<<<blocks, MICRO_THREADS>>>((const uint4 *)gpu->pool,
                                                      (unsigned)(bytes / piece_bytes), timer->seed,
                                                      repeats, gpu->tallies);
           });
}

static size_t largest_footprint(const gpu_machine *gpu) {
    size_t bytes = MOST_FOOTPRINT;
    while (bytes > gpu->pool_bytes) bytes /= 2;
    return bytes;
}

// A power of two, of at most a quarter of L2.
static size_t footprint_in_l2(const gpu_machine *gpu) {
    size_t bytes = LEAST_FOOTPRINT;
    while (bytes <= gpu->l2_bytes / 8) bytes *= 2;
    return bytes;
}

static void add_point(rl_curve *curve, double bytes, double value) {
    curve->bytes[curve->count] = bytes;
    curve->values[curve->count++] = value;
}

// At the powers of two, and half way between them.
static void measure_by_footprint(micro_timer *timer, double (*measure)(micro_timer *, size_t),
                                 rl_curve *curve) {
    for (size_t bytes = LEAST_FOOTPRINT; bytes <= largest_footprint(timer->gpu);
         bytes += bytes & (bytes - 1) ? bytes / 3 : bytes / 2)
        add_point(curve, (double)bytes, measure(timer, bytes));
}

__device__ static inline unsigned word_sum(unsigned word) {
    return word;
}

// A thread waits for its LOADS words before it asks for more.
template <typename Word, int LOADS>
__global__ void stream(const Word *words, unsigned at, unsigned mask, int repeats,
                       unsigned *never) {
    const unsigned threads = gridDim.x * blockDim.x;
    unsigned sum = 0;
    at += blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < repeats; i++) {
#pragma unroll
        for (int load = 0; load < LOADS; load++, at += threads) sum += word_sum(words[at & mask]);
    }
    keep_alive(sum, never);
}

template <typename Word, int LOADS>
void add_in_flight(micro_timer *timer, int threads_a_unit, rl_curve *curve) {
    const gpu_machine *gpu = timer->gpu;
    const int threads = threads_a_unit < MICRO_THREADS ? threads_a_unit : MICRO_THREADS;
    const int blocks = gpu->units * threads_a_unit / threads;
    const unsigned mask = (unsigned)(largest_footprint(gpu) / sizeof(Word)) - 1;
    unsigned at = 0;
    const double ns = ns_a_repeat(timer, [&](int repeats) {
        stream<Word, LOADS>
            <<<blocks, threads>>>((const Word *)gpu->pool, at, mask, repeats, gpu->tallies);
        at += (unsigned)repeats * LOADS * blocks * threads;
    });
    const double bytes = (double)threads_a_unit * LOADS * sizeof(Word);
    add_point(curve, bytes, bytes * gpu->units / ns);
}

// No more than 1024 threads, which every GPU's SM can hold.
static void measure_by_in_flight(micro_timer *timer, rl_curve *curve) {
    for (int threads = timer->gpu->wave_size; threads <= 1024; threads *= 2)
        add_in_flight<unsigned, 1>(timer, threads, curve);
    for (int threads = 512; threads <= 1024; threads += 256)
        add_in_flight<uint4, 1>(timer, threads, curve);
    add_in_flight<uint4, 2>(timer, 768, curve);
    add_in_flight<uint4, 2>(timer, 1024, curve);
    add_in_flight<uint4, 4>(timer, 1024, curve);
    add_in_flight<uint4, 8>(timer, 1024, curve);
}

// Reads and writes share the bus, which must turn between them.
template <typename Word>
__global__ void __launch_bounds__(RL_LARGE_BLOCK_THREADS)
    copy_words(Word *words, unsigned at, unsigned count, bool in_step, int repeats,
               unsigned *never) {
    at += blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < repeats; i++, at += gridDim.x * blockDim.x) {
        const Word word = words[at & (count - 1)];
        keep_alive((unsigned)word, never); // so that the load has arrived before the barrier
        if (in_step) __syncthreads();
        words[count + (at & (count - 1))] = word;
    }
}

template <typename Word> double ns_to_copy(micro_timer *timer, bool in_step) {
    const gpu_machine *gpu = timer->gpu;
    const unsigned count = (unsigned)(largest_footprint(gpu) / 2 / sizeof(Word)),
                   threads = (unsigned)(gpu->units * (RL_COPIED_BYTES / sizeof(Word)));
    unsigned at = 0;
    return ns_a_repeat(timer, [&](int repeats) {
        copy_words<<<threads / RL_LARGE_BLOCK_THREADS, RL_LARGE_BLOCK_THREADS>>>(
            (Word *)gpu->pool, at, count, in_step, repeats, gpu->tallies);
        at += (unsigned)repeats * threads;
    });
}

// An SM with room for only one large block gets words twice as wide.
static void measure_copies(micro_timer *timer, double *constants) {
    int blocks = 0;
    if (hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, copy_words<unsigned>,
                                                     RL_LARGE_BLOCK_THREADS, 0) != hipSuccess)
        blocks = 1;
    const auto measure = blocks > 1 ? ns_to_copy<unsigned> : ns_to_copy<unsigned long long>;
    constants[RL_COPY_NS] = measure(timer, false);
    constants[RL_BLOCK_COPY_NS] = measure(timer, true);
}

typedef enum { MICRO_LOAD, MICRO_STORE, MICRO_ATOMIC } micro_access;

// Every `together` threads pick one of `places` at random, which lie `place_words` apart. Lane l of
// a warp then takes the word that is `l * lane_words` further on.
typedef struct {
    unsigned together, places, place_words, lane_words;
} micro_pattern;

template <micro_access ACCESS>
__global__ void __launch_bounds__(MICRO_THREADS)
    visit(float *words, micro_pattern pattern, unsigned seed, int repeats, unsigned *never) {
    const unsigned thread = blockIdx.x * MICRO_THREADS + threadIdx.x;
    unsigned sum = 0, state = rl_random_bits(seed + thread / pattern.together);
    float *own = words + (size_t)(thread % LINE_WORDS * pattern.lane_words);
#pragma unroll MICRO_UNROLL
    for (int i = 0; i < repeats; i++) {
        float *word = own + (size_t)(next_below(&state, pattern.places) * pattern.place_words);
        if (ACCESS == MICRO_LOAD) sum += __float_as_uint(*word);
        if (ACCESS == MICRO_STORE) *word = __uint_as_float(state);
        if (ACCESS == MICRO_ATOMIC) atomicAdd(word, 1.0F);
    }
    keep_alive(sum, never);
}

template <micro_access ACCESS>
double lanes_a_ns(micro_timer *timer, micro_pattern pattern, int blocks) {
    return blocks * MICRO_THREADS / ns_a_repeat(timer, [&](int repeats) {
               visit<ACCESS><<<blocks, MICRO_THREADS>>>((float *)timer->gpu->pool, pattern,
                                                        timer->seed, repeats, timer->gpu->tallies);
           });
}

// Each two neighbouring blocks go over the same words of L2, from a place of their own.
template <micro_access ACCESS>
__global__ void __launch_bounds__(1024)
    sweep(uint4 *words, unsigned mask, int repeats, unsigned *never) {
    const unsigned first = rl_random_bits(blockIdx.x / 2) * 1024 + threadIdx.x;
    unsigned sum = 0;
#pragma unroll MICRO_UNROLL
    for (unsigned i = 0; i < (unsigned)repeats; i++) {
        uint4 *word = words + ((first + i * 1024) & mask);
        if (ACCESS == MICRO_LOAD) sum += word_sum(gpu_load_past_l1(word));
        if (ACCESS == MICRO_STORE) *word = random_word(i + threadIdx.x);
    }
    keep_alive(sum, never);
}

template <micro_access ACCESS> double sectors_swept_a_ns(micro_timer *timer, int blocks) {
    const unsigned words = (unsigned)(footprint_in_l2(timer->gpu) / sizeof(uint4));
    return 512 * blocks / ns_a_repeat(timer, [&](int repeats) {
               sweep<ACCESS><<<blocks, 1024>>>((uint4 *)timer->gpu->pool, words - 1, repeats,
                                               timer->gpu->tallies);
           });
}

static void measure_patterns(micro_timer *timer, double *constants) {
    const gpu_machine *gpu = timer->gpu;
    const int all = gpu->units * MICRO_BLOCKS_A_UNIT;
    const unsigned in_l2 = (unsigned)(gpu->l2_bytes / 4 / LINE_BYTES),
                   in_dram = (unsigned)(largest_footprint(gpu) / LINE_BYTES);
    const micro_pattern lines = {LINE_WORDS, in_l2, LINE_WORDS, 1},
                        words = {1, in_l2 * LINE_WORDS, 1, 0},
                        far_words = {1, in_dram * LINE_WORDS, 1, 0},
                        own_banks = {LINE_WORDS, 64, LINE_WORDS, LINE_WORDS + 1},
                        one_address = {1, 1, 0, 0}, one_line = {LINE_WORDS, 1, 0, 1};
    const double sectors_a_lane = (double)SECTORS_A_LINE / LINE_WORDS;
    constants[RL_L1_LINE_RATE] = lanes_a_ns<MICRO_LOAD>(timer, own_banks, all);
    constants[RL_L2_LOAD_RATE] = sectors_a_lane * lanes_a_ns<MICRO_LOAD>(timer, lines, all);
    constants[RL_L2_STORE_RATE] = sectors_a_lane * lanes_a_ns<MICRO_STORE>(timer, lines, all);
    constants[RL_L2_PARTIAL_STORE_RATE] =
        2 * sectors_a_lane *
        lanes_a_ns<MICRO_STORE>(timer, {LINE_WORDS, in_l2 / 2, 2 * LINE_WORDS, 2}, all);
    constants[RL_L2_ATOMIC_RATE] = sectors_a_lane * lanes_a_ns<MICRO_ATOMIC>(timer, lines, all);
    constants[RL_L2_SCATTERED_LOAD_RATE] = lanes_a_ns<MICRO_LOAD>(timer, words, all);
    constants[RL_L2_SCATTERED_STORE_RATE] = lanes_a_ns<MICRO_STORE>(timer, words, all);
    constants[RL_L2_SCATTERED_ATOMIC_RATE] = lanes_a_ns<MICRO_ATOMIC>(timer, words, all);
    constants[RL_DRAM_SCATTERED_LOAD_RATE] = lanes_a_ns<MICRO_LOAD>(timer, far_words, all);
    constants[RL_DRAM_SCATTERED_STORE_RATE] = lanes_a_ns<MICRO_STORE>(timer, far_words, all);
    constants[RL_SAME_ADDRESS_NS] = 1 / lanes_a_ns<MICRO_ATOMIC>(timer, one_address, gpu->units);
    constants[RL_SAME_LINE_NS] = LINE_WORDS / lanes_a_ns<MICRO_ATOMIC>(timer, one_line, gpu->units);
    constants[RL_L2_PAIRED_LOAD_RATE] = sectors_swept_a_ns<MICRO_LOAD>(timer, gpu->units);
    constants[RL_UNIT_LOAD_RATE] = sectors_swept_a_ns<MICRO_LOAD>(timer, 1);
    constants[RL_UNIT_STORE_RATE] = sectors_swept_a_ns<MICRO_STORE>(timer, 1);
}

static void measure_atomics_by_footprint(micro_timer *timer, rl_curve *curve) {
    for (unsigned lines = 1; (size_t)lines * LINE_BYTES <= footprint_in_l2(timer->gpu); lines *= 2)
        add_point(curve, (double)lines * LINE_BYTES,
                  lanes_a_ns<MICRO_ATOMIC>(timer, {LINE_WORDS, lines, LINE_WORDS, 1},
                                           4 * timer->gpu->units) /
                      LINE_WORDS);
}

static void measure_memory(micro_timer *timer, rl_micro *micro) {
    const gpu_machine *gpu = timer->gpu;
    rl_curve *in_flight = &micro->curves[RL_BANDWIDTH_BY_IN_FLIGHT];
    measure_by_footprint(timer, latency_at, &micro->curves[RL_LATENCY_BY_FOOTPRINT]);
    micro->constants[RL_L1_NS] = micro->curves[RL_LATENCY_BY_FOOTPRINT].values[0];
    micro->constants[RL_L2_NS] = latency_at(timer, footprint_in_l2(gpu));
    timer->has_failed =
        timer->has_failed || !fill_pool(gpu, largest_footprint(gpu), true, timer->error);
    measure_by_footprint(timer, bandwidth_at, &micro->curves[RL_BANDWIDTH_BY_FOOTPRINT]);
    measure_by_in_flight(timer, in_flight);
    // Little's law, where so little is in flight that nothing queues.
    micro->constants[RL_DRAM_NS] = in_flight->bytes[0] * gpu->units / in_flight->values[0];
    measure_copies(timer, micro->constants);
    measure_patterns(timer, micro->constants);
    measure_atomics_by_footprint(timer, &micro->curves[RL_ATOMICS_BY_FOOTPRINT]);
}

#endif
