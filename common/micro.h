// What the microbenchmarks find out about a GPU beyond its roofs: the constants of the modelled
// time. docs/microbenchmarks.md says how each is measured.
#ifndef RL_MICRO_H
#define RL_MICRO_H

#include "base/base.h"

RL_BEGIN_C

typedef enum {
    // Nanoseconds from one step to the next that needs it.
    RL_L1_NS,
    RL_L2_NS,
    RL_DRAM_NS,
    RL_SHARED_NS,
    RL_FMA_NS,
    RL_FP64_NS,
    RL_SPECIAL_NS,
    RL_SHUFFLE_NS,
    RL_MATRIX_NS,
    RL_BRANCH_NS,
    RL_BARRIER_NS,
    RL_LARGE_BLOCK_NS,
    RL_BLOCK_NS,
    RL_COPY_NS,
    RL_BLOCK_COPY_NS,
    RL_KERNEL_NS,
    RL_TIMED_KERNEL_NS,
    RL_SYNCHRONISE_NS,
    RL_ALLOCATE_NS,
    // Nanoseconds for each of many that take turns.
    RL_SAME_ADDRESS_NS,
    RL_SAME_LINE_NS,
    // Over the whole GPU, in each nanosecond.
    RL_FMA_RATE,
    RL_INTEGER_RATE,
    RL_SPECIAL_RATE,
    RL_SHUFFLE_RATE,
    RL_MATRIX_RATE,
    RL_BARRIER_RATE,
    RL_BLOCK_RATE,
    RL_L1_LINE_RATE,
    RL_L2_LOAD_RATE,
    RL_L2_PAIRED_LOAD_RATE,
    RL_L2_STORE_RATE,
    RL_L2_PARTIAL_STORE_RATE,
    RL_L2_ATOMIC_RATE,
    RL_L2_SCATTERED_LOAD_RATE,
    RL_L2_SCATTERED_STORE_RATE,
    RL_L2_SCATTERED_ATOMIC_RATE,
    RL_DRAM_SCATTERED_LOAD_RATE,
    RL_DRAM_SCATTERED_STORE_RATE,
    RL_SHARED_ATOMIC_RATE,
    RL_SHARED_COLLIDING_RATE,
    RL_SHARED_FLOAT_ATOMIC_RATE,
    RL_SHARED_FLOAT_COLLIDING_RATE,
    RL_HOST_COPY_RATE,
    // For one SM alone.
    RL_UNIT_LOAD_RATE,
    RL_UNIT_STORE_RATE,
    RL_CONSTANT_COUNT
} rl_constant;

// A footprint is the bytes that a kernel goes over again and again. Bytes in flight are those that
// each SM has asked for and not yet got.
typedef enum {
    RL_LATENCY_BY_FOOTPRINT,
    RL_BANDWIDTH_BY_FOOTPRINT,
    RL_BANDWIDTH_BY_IN_FLIGHT,
    RL_ATOMICS_BY_FOOTPRINT,
    RL_CURVE_COUNT
} rl_curve_kind;

enum { RL_MOST_CURVE_POINTS = 40 };
// The threads of the microbenchmarks' blocks, and the bytes that an SM copies at a time.
enum { RL_USUAL_BLOCK_THREADS = 256, RL_LARGE_BLOCK_THREADS = 1024, RL_COPIED_BYTES = 8192 };

typedef struct {
    int count;
    double bytes[RL_MOST_CURVE_POINTS], values[RL_MOST_CURVE_POINTS]; // bytes rise
} rl_curve;

// All zero where the microbenchmarks have not been run.
typedef struct {
    double constants[RL_CONSTANT_COUNT];
    rl_curve curves[RL_CURVE_COUNT];
} rl_micro;

// As in a ceilings file and in JSON.
const char *rl_constant_name(rl_constant constant);
const char *rl_constant_meaning(rl_constant constant);
const char *rl_curve_name(rl_curve_kind curve);
// Between its two nearest points, or at its nearer end.
static inline double rl_curve_at(const rl_curve *curve, double bytes) {
    int i = 1;
    while (i < curve->count - 1 && curve->bytes[i] < bytes) i++;
    const double share = (bytes - curve->bytes[i - 1]) / (curve->bytes[i] - curve->bytes[i - 1]);
    return curve->values[i - 1] + (share < 0   ? 0
                                   : share > 1 ? 1
                                               : share) *
                                      (curve->values[i] - curve->values[i - 1]);
}

bool rl_micro_is_whole(const rl_micro *micro);

RL_END_C
#endif
