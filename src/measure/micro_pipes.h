// Microbenchmarks inside an SM: the latency and the rate of each kind of instruction.
#ifndef MICRO_PIPES_H
#define MICRO_PIPES_H

#include "../../common/base/random.h"
#include "micro_memory.h"
#include "tile.h"

enum { STEPS_A_REPEAT = 128, RATE_CHAINS = 8, MATRIX_CHAINS = 4, SHARED_WORDS = 1024 };

// Each makes a value from the last, with an operand that the compiler does not know.
struct fma_step {
    typedef float value;
    __device__ static value next(value x, value known_late) { return fmaf(x, known_late, 0.5F); }
};
struct fp64_step {
    typedef double value;
    __device__ static value next(value x, value known_late) { return fma(x, known_late, 0.5); }
};
struct integer_step {
    typedef unsigned value;
    __device__ static value next(value x, value known_late) {
        return __funnelshift_l(x, known_late, x);
    }
};
struct special_step {
    typedef float value;
    __device__ static value next(value x, value) { return __sinf(x); }
};
struct shuffle_step {
    typedef unsigned value;
    __device__ static value next(value x, value) { return __shfl_xor(x, 1); }
};

template <typename Step, int CHAINS>
__global__ void __launch_bounds__(MICRO_THREADS)
    run_chains(typename Step::value known_late, int repeats, unsigned *never) {
    typename Step::value chains[CHAINS], sum = 0;
    for (int i = 0; i < CHAINS; i++) chains[i] = (typename Step::value)(threadIdx.x + i);
#pragma unroll 1
    for (int i = 0; i < repeats; i++) {
#pragma unroll
        for (int step = 0; step < STEPS_A_REPEAT; step++)
            chains[step % CHAINS] = Step::next(chains[step % CHAINS], known_late);
    }
    for (int i = 0; i < CHAINS; i++) sum += chains[i];
    keep_alive((unsigned)sum, never);
}

template <typename Step> double latency_of(micro_timer *timer) {
    return ns_a_repeat(timer,
                       [&](int repeats) {
                           run_chains<Step, 1>
                               <<<1, timer->gpu->wave_size>>>(1, repeats, timer->gpu->tallies);
                       }) /
           STEPS_A_REPEAT;
}

static int warps_of_a_full_grid(const gpu_machine *gpu) {
    return gpu->units * MICRO_BLOCKS_A_UNIT * MICRO_THREADS / gpu->wave_size;
}

template <typename Step> double rate_of(micro_timer *timer) {
    const gpu_machine *gpu = timer->gpu;
    return (double)warps_of_a_full_grid(gpu) * STEPS_A_REPEAT /
           ns_a_repeat(timer, [&](int repeats) {
               run_chains<Step, RATE_CHAINS>
                   <<<gpu->units * MICRO_BLOCKS_A_UNIT, MICRO_THREADS>>>(1, repeats, gpu->tallies);
           });
}

// The operands are random, as power depends on them.
template <int CHAINS>
__global__ void __launch_bounds__(MICRO_THREADS) multiply_tiles(int repeats, unsigned *never) {
    __shared__ __align__(16) half tile[TILE_SIDE * TILE_SIDE];
    for (unsigned i = threadIdx.x; i < TILE_SIDE * TILE_SIDE; i += blockDim.x)
        tile[i] = __float2half((float)(rl_random_bits(i) >> 8) / (1 << 23) - 1);
    __syncthreads();
    const tile_a a = tile_load_a(tile, TILE_SIDE);
    const tile_b b = tile_load_b(tile, TILE_SIDE);
    tile_sums sums[CHAINS] = {};
    for (int i = 0; i < CHAINS; i++) sums[i].at[0][0] = sums[i].at[0][2] = (float)i;
#pragma unroll 1
    for (int i = 0; i < repeats; i++) {
#pragma unroll
        for (int step = 0; step < STEPS_A_REPEAT / 4; step++)
            tile_multiply(sums[step % CHAINS], a, b);
    }
    float sum = 0;
    for (const tile_sums &each : sums)
        for (int i = 0; i < TILE_OWN_ROWS * TILE_OWN_COLS; i++)
            sum += each.at[i / TILE_OWN_COLS][i % TILE_OWN_COLS];
    keep_alive(__float_as_uint(sum), never);
}

static void measure_tiles(micro_timer *timer, double *constants) {
    const gpu_machine *gpu = timer->gpu;
    const double products = STEPS_A_REPEAT / 4.0, flops = 2.0 * TILE_SIDE * TILE_SIDE * TILE_SIDE;
    constants[RL_MATRIX_NS] =
        ns_a_repeat(
            timer,
            [&](int repeats) { multiply_tiles<1><<<1, gpu->wave_size>>>(repeats, gpu->tallies); }) /
        products;
    constants[RL_MATRIX_RATE] =
        warps_of_a_full_grid(gpu) * products * flops / ns_a_repeat(timer, [&](int repeats) {
            multiply_tiles<MATRIX_CHAINS>
                <<<gpu->units * MICRO_BLOCKS_A_UNIT, MICRO_THREADS>>>(repeats, gpu->tallies);
        });
}

static __global__ void chase_shared(int steps, unsigned *never) {
    __shared__ unsigned offsets[SHARED_WORDS];
    for (unsigned i = 0; i < SHARED_WORDS; i++) offsets[i] = (i + 1) % SHARED_WORDS * 4;
    unsigned at = 0;
#pragma unroll 32
    for (int i = 0; i < steps; i++) at = *(const unsigned *)((const char *)offsets + at);
    keep_alive(at, never);
}

static __global__ void turn_loop(int turns, unsigned *never) {
    unsigned state = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < turns; i++) state = state * state + 1;
    keep_alive(state, never);
}

enum { BARRIERS_A_REPEAT = 32 };

static __global__ void pass_barriers(int repeats) {
    for (int repeat = 0; repeat < repeats; repeat++) {
#pragma unroll
        for (int i = 0; i < BARRIERS_A_REPEAT; i++) __syncthreads();
    }
}

// Each warp has words of its own, and `lane_words` between its lanes.
template <typename Value>
__global__ void __launch_bounds__(MICRO_THREADS)
    add_in_shared(unsigned lane_words, int repeats, unsigned *never) {
    __shared__ Value sums[MICRO_THREADS];
    sums[threadIdx.x] = 0;
    __syncthreads();
    const unsigned lane = threadIdx.x % warpSize;
#pragma unroll MICRO_UNROLL
    for (int i = 0; i < repeats; i++)
        atomicAdd(&sums[threadIdx.x - lane + lane * lane_words], (Value)(lane + 2));
    __syncthreads();
    keep_alive((unsigned)sums[threadIdx.x], never);
}

template <typename Value> double shared_atomics_a_ns(micro_timer *timer, unsigned lane_words) {
    const gpu_machine *gpu = timer->gpu;
    return warps_of_a_full_grid(gpu) / ns_a_repeat(timer, [&](int repeats) {
               add_in_shared<Value><<<gpu->units * MICRO_BLOCKS_A_UNIT, MICRO_THREADS>>>(
                   lane_words, repeats, gpu->tallies);
           });
}

static void measure_pipes(micro_timer *timer, double *constants) {
    unsigned *never = timer->gpu->tallies;
    constants[RL_FMA_NS] = latency_of<fma_step>(timer);
    constants[RL_FP64_NS] = latency_of<fp64_step>(timer);
    constants[RL_SPECIAL_NS] = latency_of<special_step>(timer);
    constants[RL_SHUFFLE_NS] = latency_of<shuffle_step>(timer);
    constants[RL_SHARED_NS] = ns_a_repeat(timer, [&](int n) { chase_shared<<<1, 1>>>(n, never); });
    constants[RL_BRANCH_NS] = ns_a_repeat(timer, [&](int n) { turn_loop<<<1, 1>>>(n, never); });
    constants[RL_BARRIER_NS] =
        ns_a_repeat(timer, [](int n) { pass_barriers<<<1, MICRO_THREADS>>>(n); }) /
        BARRIERS_A_REPEAT;
    constants[RL_BARRIER_RATE] =
        BARRIERS_A_REPEAT * warps_of_a_full_grid(timer->gpu) / ns_a_repeat(timer, [&](int n) {
            pass_barriers<<<timer->gpu->units * MICRO_BLOCKS_A_UNIT, MICRO_THREADS>>>(n);
        });
    constants[RL_FMA_RATE] = rate_of<fma_step>(timer);
    constants[RL_INTEGER_RATE] = rate_of<integer_step>(timer);
    constants[RL_SPECIAL_RATE] = rate_of<special_step>(timer);
    constants[RL_SHUFFLE_RATE] = rate_of<shuffle_step>(timer);
    constants[RL_SHARED_ATOMIC_RATE] = shared_atomics_a_ns<unsigned>(timer, 1);
    constants[RL_SHARED_COLLIDING_RATE] = shared_atomics_a_ns<unsigned>(timer, 0);
    constants[RL_SHARED_FLOAT_ATOMIC_RATE] = shared_atomics_a_ns<float>(timer, 1);
    constants[RL_SHARED_FLOAT_COLLIDING_RATE] = shared_atomics_a_ns<float>(timer, 0);
    measure_tiles(timer, constants);
}

#endif
