// The records that a counted program leaves for `roofline explain`, in the file $ROOFLINE_TRACE.
// Writer and reader are built together, and the file is gone when explain ends.
#ifndef EMU_TRACE_H
#define EMU_TRACE_H

#include "../../common/access_costs.h"
#include "machine.h"

#define TRACE_VARIABLE "ROOFLINE_TRACE"
#define KERNEL_VARIABLE "ROOFLINE_KERNEL"
#define TIME_LIMIT_VARIABLE "ROOFLINE_TIME_LIMIT"
#define TRACE_WRITE_FAILURE "roofline: cannot write the counts"

// A source line of the user's: the index of its file above its number. 0 is "unknown".
typedef uint32_t source_place;
enum { PLACE_LINE_BITS = 22 };
#define PLACE_FILE(place) ((place) >> PLACE_LINE_BITS)
#define PLACE_LINE(place) ((place) & ((1U << PLACE_LINE_BITS) - 1))

// The file starts with an emu_machine, from the reader.
// The first byte of each record. A launch is followed by its lines, and a line by its samples.
enum {
    RECORD_LAUNCH = 'K',
    RECORD_LINE = 'L',
    RECORD_SAMPLE = 'S',
    RECORD_ERROR = 'E',
    RECORD_REPEAT = 'R', // empty: the next launch has the counts of an earlier one
    RECORD_AGAIN = 'A',  // these two only in a run for the modelled time
    RECORD_HOST_CALL = 'H',
    RECORD_SKIPPING =
        'X' // a source_place: from this launch on, some that change memory were not run
};

typedef enum {
    GLOBAL_LOAD,
    GLOBAL_STORE,
    GLOBAL_ATOMIC,
    SHARED_LOAD,
    SHARED_STORE,
    SHARED_ATOMIC,
    ACCESS_KINDS,
    SAMPLE_OF_DIVERGENCE = ACCESS_KINDS,
    SAMPLE_KINDS
} access_kind;

// Outside the matrix cores, bf16 arithmetic counts as fp16, whose units it shares.
typedef enum {
    FP32_FLOPS,
    FP64_FLOPS,
    FP16_FLOPS,
    VECTOR_FLOP_KINDS,
    FP16_MATRIX_FLOPS = VECTOR_FLOP_KINDS,
    BF16_MATRIX_FLOPS,
    TF32_MATRIX_FLOPS,
    FP64_MATRIX_FLOPS,
    FP8_MATRIX_FLOPS,
    FLOP_KINDS
} flop_kind;

// What a launch keeps busy. Each SM has its own of the first few.
typedef enum {
    ISSUE_BUSY,
    FMA_BUSY,
    INTEGER_BUSY,
    FP64_BUSY,
    SPECIAL_BUSY,
    TENSOR_BUSY,
    L1_BUSY,
    PORT_BUSY, // its way to L2
    UNIT_RESOURCES,
    L2_BUSY = UNIT_RESOURCES,
    DRAM_BUSY,
    ATOMIC_BUSY,
    STALLED, // the time for which a block's average warp waits for a load
    RESOURCES
} resource;

// Every member of these two is a double, so that they can be added up and scaled as arrays.
typedef struct {
    double requests;
    double lanes, bytes; // asked for, over all lanes
    double cost, ideal;  // sectors or wavefronts; for atomics, the worst collision and 1
    double wasted;       // cost - ideal, over the requests that cost at least twice the ideal
    double new_bytes;    // global bytes that no earlier access of this kind in the launch touched
} access_counts;

typedef struct {
    access_counts accesses[ACCESS_KINDS];
    double flops, flops_of[FLOP_KINDS]; // in all, and by precision
    // Instructions, roughly: those issued, those weighted by their share of active lanes, and those
    // that would be saved if each block's active lanes were packed into as few waves as possible.
    double issued, active, avoidable;
    double avoidable_alone; // of those, the ones that a warp's one lane issues for the rest
    // Only the PTX engine knows these: requests to a thread's own memory, requests to constant
    // memory and the distinct addresses in them, and lanes that move a double to or from global
    // memory.
    double local_requests, constant_requests, constant_addresses, double_lanes;
    double half_lanes; // that load 2 bytes
    // Modelled, and added up over all blocks: see timing/. The waits are those for L2 or DRAM.
    double busy_ns[RESOURCES], waits;
} line_counts;

typedef struct {
    source_place place;
    line_counts counts;
} line_record;

// The worst request of its kind on a line. Addresses count from the start of their array.
typedef struct {
    uint32_t kind;
    rl_access_cost cost;
    rl_request request;
} sample_record;

// How often a block waits for DRAM, and how much the launch's writes get in the way.
typedef struct {
    double of_a_warp;
    double for_the_slowest; // warp, before a barrier or the block's end
    double mix;             // of reads and writes: 0 for only one of them, and 1 for equal parts
} dram_waits;

typedef struct {
    char symbol[512];
    source_place defined_at, launched_at;
    uint32_t grid[3], block[3];
    uint64_t shared_bytes;
    double blocks_run, blocks_counted;
    bool finished; // if not, the counts are those of the blocks that ran
    bool has_barriers;
    bool blocks_wait; // for each other's results, as in a look-back, with no prefetches in flight
    int stream;
    // Modelled: the mean and the longest time of a block that has an SM to itself.
    double block_ns, longest_block_ns;
    dram_waits waits;
} launch_record;

// A launch like the one whose record starts at this place in the file.
typedef struct {
    uint64_t start;
    int stream;
} again_record;

typedef enum {
    HOST_SETS,
    HOST_COPIES,
    HOST_TRANSFERS,
    HOST_WAITS,
    HOST_ALLOCATES,
    HOST_CALL_KINDS
} host_call_kind;
typedef struct {
    host_call_kind kind;
    double bytes;
} host_call_record;

typedef struct {
    char kind[32];
    source_place place;
    source_place other_place; // of the other party to a race, or 0
    char message[640];
} error_record;

#endif
