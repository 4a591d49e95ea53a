#include "model.h"

#include <math.h>

enum { ROUNDS = 4 };

static double busiest_unit_ns(const double busy_ns[RESOURCES]) {
    double most = 0;
    for (resource unit = 0; unit < UNIT_RESOURCES; unit++) most = fmax(most, busy_ns[unit]);
    return most;
}

launch_demand demand_of(const launch_record *record, const line_counts *total, int resident,
                        int lanes) {
    const double threads = (double)record->block[0] * record->block[1] * record->block[2];
    launch_demand demand = {.blocks = (double)record->grid[0] * record->grid[1] * record->grid[2],
                            .resident = fmax(resident, 1),
                            .longest_block_ns = record->longest_block_ns,
                            .blocks_wait = record->blocks_wait,
                            .threads = threads,
                            .waits = record->waits,
                            .free_runners =
                                record->has_barriers ? 1 : ceil(threads / (double)lanes)};
    for (resource each = 0; each < RESOURCES; each++) demand.busy_ns[each] = total->busy_ns[each];
    demand.waiting_ns = fmax(0, record->block_ns - busiest_unit_ns(demand.busy_ns) / demand.blocks);
    return demand;
}

time_limit limit_of(resource busy) {
    static const time_limit limits[RESOURCES] = {
        [ISSUE_BUSY] = BY_ISSUE, [FMA_BUSY] = BY_ISSUE,       [INTEGER_BUSY] = BY_ISSUE,
        [FP64_BUSY] = BY_FP64,   [SPECIAL_BUSY] = BY_SPECIAL, [TENSOR_BUSY] = BY_MATRIX,
        [L1_BUSY] = BY_L1,       [PORT_BUSY] = BY_L2,         [L2_BUSY] = BY_L2,
        [DRAM_BUSY] = BY_DRAM,   [ATOMIC_BUSY] = BY_ATOMICS,  [STALLED] = BY_LATENCY};
    return limits[busy];
}

// From one block's end to when the next one's last warp runs.
static double turnover_ns(const launch_demand *demand, const double *constants) {
    const double share = (demand->threads - RL_USUAL_BLOCK_THREADS) /
                         (RL_LARGE_BLOCK_THREADS - RL_USUAL_BLOCK_THREADS);
    return constants[RL_BLOCK_NS] +
           fmax(0, share) * (constants[RL_LARGE_BLOCK_NS] - constants[RL_BLOCK_NS]);
}

// A load that finds the bus writing waits for it to turn, and the more warps a block has, the
// likelier it is that one of them does. This is a block's loss if the bus is always busy.
static double turning_ns(const launch_demand *demand, const emu_machine *machine) {
    const dram_waits *waits = &demand->waits;
    const double slowest_ns = fmax(0, machine->block_turn_ns - machine->turn_ns) * demand->threads /
                              RL_LARGE_BLOCK_THREADS;
    // Whatever hides the usual wait hides this too.
    const double exposed =
        fmin(1, demand->waiting_ns / fmax(1, waits->of_a_warp * machine->constants[RL_DRAM_NS]));
    return waits->mix * exposed *
           (waits->of_a_warp * machine->turn_ns + waits->for_the_slowest * slowest_ns);
}

static double combine(const double ns[LIMITS], const launch_demand *demand, double together,
                      double knee) {
    // Units that are nearly as busy as the busiest get in its way.
    const double others_ns = fmax(fmax(ns[BY_FP64], ns[BY_SPECIAL]), ns[BY_MATRIX]);
    const double working_ns =
        emu_combine_limits(emu_combine_limits(ns[BY_ISSUE], ns[BY_L1], knee), others_ns, knee);
    // The more that run free of each other on an SM, the better one's waiting hides behind the
    // rest.
    const double unit_ns =
        fmax(emu_combine_limits(working_ns, ns[BY_LATENCY], sqrt(together * demand->free_runners)),
             demand->longest_block_ns);
    const double memory_ns = fmax(fmax(ns[BY_DRAM], ns[BY_L2]), ns[BY_ATOMICS]);
    // Blocks that wait for each other fall into step, so memory rests while they work.
    return fmax(emu_combine_limits(unit_ns, memory_ns, demand->blocks_wait ? 1 : knee),
                ns[BY_LAUNCHES]);
}

modelled_time model_launch(const launch_demand *demand, const emu_machine *machine) {
    const double *constants = machine->constants;
    const double blocks_each = ceil(demand->blocks / machine->units); // on the busiest SM
    const double together = fmin(demand->resident, blocks_each),
                 waves = ceil(blocks_each / together);
    double ns[LIMITS] = {0};
    for (resource each = 0; each < STALLED; each++) {
        const double share = each < UNIT_RESOURCES ? blocks_each / demand->blocks : 1;
        ns[limit_of(each)] = fmax(ns[limit_of(each)], share * demand->busy_ns[each]);
    }
    ns[BY_LAUNCHES] = demand->blocks / constants[RL_BLOCK_RATE];
    const double unhindered_ns = waves * (demand->waiting_ns + turnover_ns(demand, constants));
    // How busy the bus is depends on the time, and the time on that, so go round a few times.
    double all_ns = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        ns[BY_LATENCY] = unhindered_ns + waves * turning_ns(demand, machine) * ns[BY_DRAM] / all_ns;
        all_ns = combine(ns, demand, together, machine->knee);
    }
    ns[BY_LAUNCHES] += constants[RL_KERNEL_NS];
    modelled_time time = {1e-6 * (all_ns + constants[RL_KERNEL_NS]), {0}};
    for (time_limit each = 0; each < LIMITS; each++) time.limit_ms[each] = 1e-6 * ns[each];
    return time;
}

modelled_time model_host_calls(host_call_kind kind, host_calls calls, const emu_machine *machine) {
    const double *constants = machine->constants;
    const double bus_ns = kind == HOST_SETS     ? calls.bytes / machine->write_gbs
                          : kind == HOST_COPIES ? 2 * calls.bytes / machine->copy_gbs
                                                : 0;
    const double each_ns = kind == HOST_ALLOCATES ? constants[RL_ALLOCATE_NS]
                           : kind == HOST_WAITS
                               ? constants[RL_SYNCHRONISE_NS] - constants[RL_TIMED_KERNEL_NS]
                               : constants[RL_KERNEL_NS];
    const double host_ns =
        calls.count * each_ns +
        (kind == HOST_TRANSFERS ? calls.bytes / constants[RL_HOST_COPY_RATE] : 0);
    return (modelled_time){1e-6 * (bus_ns + host_ns),
                           {[BY_DRAM] = 1e-6 * bus_ns, [BY_LAUNCHES] = 1e-6 * host_ns}};
}

void add_time(modelled_time *sum, const modelled_time *part) {
    sum->ms += part->ms;
    for (time_limit each = 0; each < LIMITS; each++) sum->limit_ms[each] += part->limit_ms[each];
}

time_limit binding_limit(const modelled_time *time) {
    time_limit longest = 0;
    for (time_limit each = 1; each < LIMITS; each++)
        if (time->limit_ms[each] > time->limit_ms[longest]) longest = each;
    return longest;
}

static const struct {
    const char *name, *title, *advice;
} limit_words[LIMITS] = {
    [BY_DRAM] =
        {"dram", "DRAM",
         "Most of the time goes into bytes that cross the bus. Read and write each once: fuse passes, and keep what is reused in registers or shared memory."},
    [BY_L2] =
        {"l2", "L2",
         "Most of the time goes into requests to L2. Ask for whole lines, and reuse more within a block, as with a larger tile."},
    [BY_ATOMICS] =
        {"atomics", "atomics",
         "Atomics on one line of memory take turns. Add up within a warp and a block first, and give each block more of the work."},
    [BY_L1] =
        {"l1", "L1 and shared",
         "L1 and shared memory serve one request a cycle, and that is the limit. Use each loaded value for several results in registers, and load 16 bytes at a time."},
    [BY_ISSUE] =
        {"issue", "instructions",
         "The schedulers are the limit. Do more useful work for each instruction: several elements a thread, wide loads, no division or modulo in a loop, and no lanes that repeat each other's work."},
    [BY_FP64] = {"fp64", "fp64 units",
                 "The fp64 units are the limit. Stay in float wherever that is exact enough."},
    [BY_SPECIAL] =
        {"special", "special functions",
         "The units for exp, sin, reciprocals and conversions are the limit. Compute each such value once, and keep it."},
    [BY_MATRIX] =
        {"matrix", "matrix cores",
         "The matrix cores are the limit. Skip the tiles that are masked or padding. On Hopper, mma.sync has only two thirds of their rate, and wgmma has all of it."},
    [BY_LATENCY] =
        {"latency", "latency",
         "Warps mostly wait, and too few others have work meanwhile. Issue several loads before the first is used, fetch the next tile early, or run more warps."},
    [BY_LAUNCHES] = {
        "launches", "launches",
        "The time goes into starting blocks and kernels, or into the host's calls between them. Give each block more work, and merge launches."}};

const char *limit_name(time_limit limit) {
    return limit_words[limit].name;
}

const char *limit_title(time_limit limit) {
    return limit_words[limit].title;
}

const char *limit_advice(time_limit limit) {
    return limit_words[limit].advice;
}
