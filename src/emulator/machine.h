// What each thing costs on a GPU, in nanoseconds: the constants of the modelled time.
// docs/modelled-time.md explains them.
#ifndef EMU_MACHINE_H
#define EMU_MACHINE_H

#include "../../common/gpu_limits.h"
#include "../../common/roofline.h"

typedef struct {
    // The microbenchmarks' own, or an H100's, scaled.
    double constants[RL_CONSTANT_COUNT];
    bool is_validated;
    int units;
    double l1_bytes; // with the shared memory that is carved out of it
    double l2_bytes; // that a kernel can really keep there
    // How long one warp's instruction, or one pass over the banks, keeps one SM's unit busy.
    double issue_ns, fma_ns, fp64_ns, pass_ns;
    double warpgroup_rate; // of wgmma, in fp16 FLOPs a ns
    double read_gbs, write_gbs, copy_gbs;
    // What a load from DRAM waits longer, if the bus is full and writes as much as it reads: for
    // one warp, and for the slowest of a large block.
    double turn_ns, block_turn_ns;
    double host_launch_ns;
    rl_curve atomics; // by footprint; only its shape counts
    // Two limits A and B give a time of (A^knee + B^knee)^(1 / knee).
    double knee;
} emu_machine;

// The time under two limits at once, which is a little over the larger where they are close.
static inline double emu_combine_limits(double a, double b, double knee) {
    const double larger = a > b ? a : b, smaller = a > b ? b : a;
    return smaller > 0 ? larger * __builtin_pow(1 + __builtin_pow(smaller / larger, knee), 1 / knee)
                       : larger;
}

// For `units` SMs with these limits, which may be another card's. False if the kit's own
// measurements are missing.
bool machine_for(const rl_device *device, const rl_gpu_limits *limits, int units,
                 emu_machine *machine, rl_error *error);

#endif
