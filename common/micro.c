#include "micro.h"

// In the order of rl_constant.
static const char *const constant_words[RL_CONSTANT_COUNT][2] = {
    {"l1_ns", "a load that hits L1"},
    {"l2_ns", "a load that hits L2"},
    {"dram_ns", "a warp's load from DRAM"},
    {"shared_ns", "a load from shared memory"},
    {"fma_ns", "an fp32 FMA"},
    {"fp64_ns", "an fp64 FMA"},
    {"special_ns", "a fast sine"},
    {"shuffle_ns", "a shuffle"},
    {"matrix_ns", "a 16 x 16 x 16 tile product"},
    {"branch_ns", "a turn of a short loop"},
    {"barrier_ns", "a barrier of 256 threads"},
    {"large_block_ns", "a block of 1024 threads that only find their indexes"},
    {"block_ns", "from one block's end to the next one's start"},
    {"copy_ns", "a turn of a loop in which each SM copies 8 KiB"},
    {"block_copy_ns", "the same, where 1024 threads wait for each other's loads"},
    {"kernel_ns", "an empty kernel that is already queued"},
    {"timed_kernel_ns", "one empty kernel between two events"},
    {"synchronise_ns", "an empty kernel, and the host's wait for it"},
    {"allocate_ns", "allocating and freeing 4 MiB"},
    {"same_address_ns", "a lane's float atomic, all on one address"},
    {"same_line_ns", "a warp's atomic, all on the same 32 words"},
    {"fma_per_ns", "warp instructions: fp32 FMA"},
    {"integer_per_ns", "warp instructions: integer shift"},
    {"special_per_ns", "warp instructions: fast sine"},
    {"shuffle_per_ns", "warp instructions: shuffle"},
    {"matrix_flops_per_ns", "fp16 FLOPs of a warp's own matrix instruction"},
    {"barriers_per_ns", "warp instructions: barrier"},
    {"blocks_per_ns", "empty blocks of one warp"},
    {"l1_lines_per_ns", "L1 hits, each lane in its own line and bank"},
    {"l2_loads_per_ns", "sectors from L2, in whole lines"},
    {"l2_paired_loads_per_ns", "the same, with each two neighbouring blocks on the same lines"},
    {"l2_stores_per_ns", "sectors to L2, in whole lines"},
    {"l2_partial_stores_per_ns", "sectors to L2, of which every other word is written"},
    {"l2_atomics_per_ns", "sectors of atomics in L2, in whole lines"},
    {"l2_scattered_loads_per_ns", "single words from L2"},
    {"l2_scattered_stores_per_ns", "single words to L2"},
    {"l2_scattered_atomics_per_ns", "single atomics in L2"},
    {"dram_scattered_loads_per_ns", "single words from DRAM"},
    {"dram_scattered_stores_per_ns", "single words to DRAM"},
    {"shared_atomics_per_ns", "warps' integer atomics, each lane in its own bank"},
    {"shared_colliding_per_ns", "the same, all lanes on one word"},
    {"shared_float_atomics_per_ns", "warps' float atomics, each lane in its own bank"},
    {"shared_float_colliding_per_ns", "the same, all lanes on one word"},
    {"host_copy_bytes_per_ns", "bytes to the host's own, pageable memory"},
    {"unit_loads_per_ns", "sectors from L2 to one SM"},
    {"unit_stores_per_ns", "sectors from one SM to L2"}};

const char *rl_constant_name(rl_constant constant) {
    return constant_words[constant][0];
}

const char *rl_constant_meaning(rl_constant constant) {
    return constant_words[constant][1];
}

const char *rl_curve_name(rl_curve_kind curve) {
    static const char *const names[RL_CURVE_COUNT] = {
        "ns_by_footprint", "gbs_by_footprint", "gbs_by_in_flight", "atomics_per_ns_by_footprint"};
    return names[curve];
}

bool rl_micro_is_whole(const rl_micro *micro) {
    for (int i = 0; i < RL_CONSTANT_COUNT; i++)
        if (!(micro->constants[i] > 0)) return false;
    for (int i = 0; i < RL_CURVE_COUNT; i++)
        if (micro->curves[i].count < 2) return false;
    return true;
}
