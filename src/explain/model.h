// The modelled time of a launch, from how long it keeps each part of the GPU busy.
// docs/modelled-time.md works an example.
#ifndef EXPLAIN_MODEL_H
#define EXPLAIN_MODEL_H

#include "../emulator/trace.h"

typedef enum {
    BY_DRAM,
    BY_L2,
    BY_ATOMICS,
    BY_L1,
    BY_ISSUE,
    BY_FP64,
    BY_SPECIAL,
    BY_MATRIX,
    BY_LATENCY,
    BY_LAUNCHES,
    LIMITS
} time_limit;

// What a launch asks of the GPU. To see what a fix would gain, change a copy.
typedef struct {
    double blocks;
    double resident; // blocks that an SM has room for
    double busy_ns[RESOURCES];
    double waiting_ns; // of a block that is alone on its SM, beyond its busiest unit's time
    double longest_block_ns;
    double free_runners; // in a block: its warps if it has no barrier, else 1
    bool blocks_wait;    // for each other
    double threads;      // of a block
    dram_waits waits;
} launch_demand;

typedef struct {
    double ms;               // NaN if it is not known
    double limit_ms[LIMITS]; // what each would allow on its own
} modelled_time;

launch_demand demand_of(const launch_record *record, const line_counts *total, int resident,
                        int lanes);
modelled_time model_launch(const launch_demand *demand, const emu_machine *machine);
typedef struct {
    double count, bytes;
} host_calls;
// Of the host's calls between launches, by the time that the GPU loses to them.
modelled_time model_host_calls(host_call_kind kind, host_calls calls, const emu_machine *machine);
void add_time(modelled_time *sum, const modelled_time *part);
time_limit binding_limit(const modelled_time *time);
time_limit limit_of(resource busy);

// As in JSON, and for people.
const char *limit_name(time_limit limit);
const char *limit_title(time_limit limit);
// What it means to be bound by it, and what to try.
const char *limit_advice(time_limit limit);

#endif
