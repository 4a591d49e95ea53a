#include "gains.h"

#include <math.h>

// A modest tile of 32 x 32 shares each load so many times.
#define REUSE_OF_A_TILE 32.0
#define THREADS_OF_A_USUAL_BLOCK 256.0
#define LEAST_SHARE_OF_A_COSTLY_LINE 0.03

static const line_counts *line_at(const counted_launch *launch, source_place place) {
    for (size_t i = 0; i < launch->line_count; i++)
        if (launch->lines[i].place == place) return &launch->lines[i].counts;
    return &launch->total;
}

// Takes `share` of these counts' use of the resources from `first` to `last` out of the demand.
static void relieve(launch_demand *demand, const line_counts *counts, resource first, resource last,
                    double share) {
    for (resource each = first; each <= last; each++) {
        const double ns = fmin(demand->busy_ns[each], fmax(0, share) * counts->busy_ns[each]);
        demand->busy_ns[each] -= ns;
        if (each == STALLED) demand->waiting_ns = fmax(0, demand->waiting_ns - ns / demand->blocks);
    }
}

// The same work in blocks of another size, which fill the SMs.
static void reshape(launch_demand *demand, const explained_launch *explained,
                    const emulated_target *target) {
    const double threads = launch_block_threads(&explained->launch),
                 room = target->limits->waves * target->limits->wave_size;
    const double all_threads = demand->blocks * threads,
                 wanted = fmax(all_threads, room * target->units);
    demand->waiting_ns *= all_threads / wanted;
    demand->blocks = ceil(wanted / THREADS_OF_A_USUAL_BLOCK);
    demand->threads = THREADS_OF_A_USUAL_BLOCK;
    demand->resident = room / THREADS_OF_A_USUAL_BLOCK;
}

static void fix_waste(launch_demand *demand, const line_counts *line, access_kind kind,
                      const emu_machine *machine) {
    const access_counts *of = line->accesses;
    const double all = kind < SHARED_LOAD ? of[GLOBAL_LOAD].cost + of[GLOBAL_STORE].cost
                                          : of[SHARED_LOAD].cost + of[SHARED_STORE].cost;
    const double wasted = of[kind].wasted + (kind == SHARED_LOAD ? of[SHARED_STORE].wasted : 0);
    // A whole line costs L1 one pass, however many sectors it has.
    relieve(demand, line, L1_BUSY, kind < SHARED_LOAD ? L2_BUSY : L1_BUSY, wasted / all);
    if (kind >= SHARED_LOAD) return;
    // The bus gains only the bytes of a sector that no lane ever uses.
    const double needed_ns =
        (of[GLOBAL_LOAD].new_bytes + of[GLOBAL_STORE].new_bytes) / machine->copy_gbs;
    relieve(demand, line, DRAM_BUSY, DRAM_BUSY,
            fmin(wasted / all, 1 - needed_ns / line->busy_ns[DRAM_BUSY]));
}

static void use_matrix_cores(launch_demand *demand, const line_counts *total,
                             const emu_machine *machine) {
    const double tensor_ns = total->flops * machine->units / machine->constants[RL_MATRIX_RATE];
    const double share = 1 - tensor_ns / fmax(total->busy_ns[FMA_BUSY], tensor_ns);
    relieve(demand, total, ISSUE_BUSY, L1_BUSY, share);
    demand->busy_ns[TENSOR_BUSY] = tensor_ns;
    demand->waiting_ns *= 1 - share;
}

static void apply_fix(launch_demand *demand, const explained_launch *explained,
                      const finding *fault, const emulated_target *target) {
    const line_counts *total = &explained->launch.total,
                      *line = line_at(&explained->launch, fault->place);
    const int threads = launch_block_threads(&explained->launch), lanes = target->limits->wave_size;
    const double filled = threads / (lanes * ceil((double)threads / lanes));
    switch (fault->kind) {
    case UNCOALESCED_LOADS:
        fix_waste(demand, line, GLOBAL_LOAD, &target->machine);
        break;
    case UNCOALESCED_STORES:
        fix_waste(demand, line, GLOBAL_STORE, &target->machine);
        break;
    case BANK_CONFLICTS:
        fix_waste(demand, line, SHARED_LOAD, &target->machine);
        break;
    case WARP_DIVERGENCE:
        relieve(demand, total, ISSUE_BUSY, L1_BUSY, total->avoidable / total->issued);
        demand->waiting_ns *= 1 - total->avoidable / total->issued;
        break;
    case PARTIAL_WARPS:
        relieve(demand, total, ISSUE_BUSY, L1_BUSY, 1 - filled);
        if (explained->occupancy.limiter <= RL_BY_BLOCKS)
            reshape(demand, explained, target);
        else
            demand->waiting_ns *= filled;
        break;
    case LOW_OCCUPANCY:
        reshape(demand, explained, target);
        break;
    case LAUNCH_BOUND:
        demand->blocks = fmin(demand->blocks, demand->resident * target->units);
        demand->waiting_ns = 0;
        break;
    case LATENCY_BOUND:
        demand->waiting_ns = 0;
        break;
    case MISSING_TILING:
        relieve(demand, line, PORT_BUSY, L2_BUSY, 1 - 1 / REUSE_OF_A_TILE);
        relieve(demand, line, STALLED, STALLED, 1 - 1 / REUSE_OF_A_TILE);
        relieve(demand, line, L1_BUSY, L1_BUSY, 0.5); // shared memory takes over, in wider loads
        break;
    case ATOMIC_CONTENTION:
        relieve(demand, line, L1_BUSY, L2_BUSY, 1 - 1.0 / lanes);
        demand->busy_ns[ATOMIC_BUSY] /= lanes;
        break;
    case LOCAL_MEMORY:
        for (size_t i = 0; i < explained->launch.line_count; i++) {
            const line_counts *each = &explained->launch.lines[i].counts;
            const double global =
                each->accesses[GLOBAL_LOAD].requests + each->accesses[GLOBAL_STORE].requests;
            if (each->local_requests > 0)
                relieve(demand, each, L1_BUSY, STALLED,
                        each->local_requests / (each->local_requests + global));
        }
        for (resource each = 0; each < RESOURCES; each++)
            demand->busy_ns[each] = fmin(demand->busy_ns[each], total->busy_ns[each]); // no spills
        break;
    case DOUBLE_PRECISION:
        relieve(demand, line, ISSUE_BUSY, SPECIAL_BUSY, 0.5); // a double is two registers
        demand->busy_ns[FP64_BUSY] = 0;
        break;
    case CONSTANT_DIVERGENCE:
        relieve(demand, line, L1_BUSY, L1_BUSY,
                1 - line->constant_requests / line->constant_addresses);
        break;
    case NO_MATRIX_CORES:
        use_matrix_cores(demand, total, &target->machine);
        break;
    case FINDING_KINDS:
        break;
    }
}

static double gain_with(const explained_launch *explained, launch_demand changed,
                        const emulated_target *target) {
    changed.longest_block_ns = 0;
    return fmax(0, explained->time.ms - model_launch(&changed, &target->machine).ms);
}

double gain_of_fixing(const explained_launch *explained, const finding *fault,
                      const emulated_target *target) {
    launch_demand fixed = explained->demand;
    apply_fix(&fixed, explained, fault, target);
    if (isnan(explained->time.ms)) return NAN;
    // Among merged launches, none pays for starting a kernel.
    const double start_ms =
        fault->kind == LAUNCH_BOUND ? 1e-6 * target->machine.constants[RL_KERNEL_NS] : 0;
    return start_ms + gain_with(explained, fixed, target);
}

// The resource of whose limit the line makes up most.
static time_limit main_limit_of(const explained_launch *explained, const line_counts *line) {
    time_limit found = BY_ISSUE;
    double most_ms = 0;
    for (resource each = 0; each < RESOURCES; each++) {
        const double ms = explained->time.limit_ms[limit_of(each)] * line->busy_ns[each] /
                          explained->launch.total.busy_ns[each];
        const bool is_minor_unit = each == PORT_BUSY || each == FMA_BUSY || each == INTEGER_BUSY;
        if (!is_minor_unit && ms > most_ms) most_ms = ms, found = limit_of(each);
    }
    return found;
}

int find_costly_lines(const explained_launch *explained, const emulated_target *target,
                      costly_line *lines, int most) {
    const counted_launch *launch = &explained->launch;
    int count = 0;
    for (const counted_line *line = launch->lines; line < launch->lines + launch->line_count;
         line++) {
        launch_demand without = explained->demand;
        relieve(&without, &line->counts, 0, STALLED, 1);
        const costly_line found = {line->place, gain_with(explained, without, target),
                                   main_limit_of(explained, &line->counts)};
        if (!(found.gain_ms >= LEAST_SHARE_OF_A_COSTLY_LINE * explained->time.ms)) continue;
        int at = count < most ? count++ : most;
        for (; at > 0 && lines[at - 1].gain_ms < found.gain_ms; at--)
            if (at < most) lines[at] = lines[at - 1];
        if (at < most) lines[at] = found;
    }
    return count;
}
