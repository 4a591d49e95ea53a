#include "machine.h"

#include "../../common/base/files.h"
#include "../../common/ceilings_file.h"
#include "../../common/clock_limits.h"

#include <math.h>
#include <string.h>

// The first is the one that other devices are scaled from.
static const char *const validated_files[] = {"devices/h100-sxm-measured.ceilings",
                                              "devices/h200-sxm-measured.ceilings"};
enum { SCHEDULERS = 4, BANK_BYTES_A_PASS = 128, NVIDIA_LANES = 32 };

static double known_or(double value, double fallback) {
    return value > 0 ? value : fallback;
}

// Where a load's latency is half way from L2's to DRAM's.
static double usable_l2_bytes(const rl_micro *micro) {
    const rl_curve *curve = &micro->curves[RL_LATENCY_BY_FOOTPRINT];
    const double half_way = (micro->constants[RL_L2_NS] + curve->values[curve->count - 1]) / 2;
    int i = 1;
    while (i < curve->count - 1 && curve->values[i] < half_way) i++;
    const double share =
        (half_way - curve->values[i - 1]) / (curve->values[i] - curve->values[i - 1]);
    return curve->bytes[i - 1] + fmin(fmax(share, 0), 1) * (curve->bytes[i] - curve->bytes[i - 1]);
}

// Little's law gives one limit on bandwidth, and the bus another. Where they meet, the bandwidth
// falls short of both by 2^(1 / knee).
static double knee_of(const rl_micro *micro, int units) {
    const rl_curve *curve = &micro->curves[RL_BANDWIDTH_BY_IN_FLIGHT];
    const double most = curve->values[curve->count - 1];
    const double meeting = most * micro->constants[RL_DRAM_NS] / units;
    const double reached = rl_curve_at(curve, meeting);
    return fmin(fmax(log(2) / log(most / reached), 1), 16);
}

// What is left of a copy's time beyond the bus's own and the usual latency, for a full bus.
static double turn_ns_of(const rl_device *card, double copy_ns, double knee) {
    const double bus_ns = 2.0 * RL_COPIED_BYTES * card->units / card->roofs[RL_COPY].rate;
    const double waiting_ns = pow(fmax(0, pow(copy_ns, knee) - pow(bus_ns, knee)), 1 / knee);
    return fmax(0, (waiting_ns - card->micro.constants[RL_DRAM_NS]) * copy_ns / bus_ns);
}

static double clock_ghz(const rl_device *device) {
    return device->roofs[RL_FP32].rate / device->units / rl_flops_a_clock(device->arch, RL_FP32);
}

// NVIDIA's L1 is what shared memory leaves of one store. AMD's stands apart from it.
static double l1_bytes_of(const rl_gpu_limits *limits) {
    if (limits->banks != RL_BANKS_NVIDIA) return (limits->shared_kib + 32) * 1024.0;
    return ceil((limits->shared_kib + 28) / 32.0) * 32 * 1024;
}

static void take_roofs(const rl_device *device, const rl_device *lender, emu_machine *machine) {
    const rl_ceiling *own = device->roofs, *lent = lender->roofs;
    // A datasheet has only the bus's own rate, of which a kernel reaches a share.
    rl_device sheet = *lender;
    if (device->origin != RL_MEASURED) sheet.roofs[RL_COPY].rate = lent[RL_WRITE].rate;
    const double scale = known_or(own[RL_COPY].rate / sheet.roofs[RL_COPY].rate, 1);
    machine->copy_gbs = scale * lent[RL_COPY].rate;
    machine->read_gbs = known_or(own[RL_READ].rate, scale * lent[RL_READ].rate);
    machine->write_gbs = known_or(own[RL_WRITE].rate, scale * lent[RL_WRITE].rate);
    machine->host_launch_ns = 1e3 * known_or(device->launch_us, lender->launch_us);
}

static void take_measured(const rl_device *card, emu_machine *machine) {
    memcpy(machine->constants, card->micro.constants, sizeof machine->constants);
    machine->l2_bytes = usable_l2_bytes(&card->micro);
    machine->atomics = card->micro.curves[RL_ATOMICS_BY_FOOTPRINT];
    machine->knee = knee_of(&card->micro, card->units);
    machine->turn_ns = turn_ns_of(card, machine->constants[RL_COPY_NS], machine->knee);
    machine->block_turn_ns = turn_ns_of(card, machine->constants[RL_BLOCK_COPY_NS], machine->knee);
    take_roofs(card, card, machine);
}

// Whatever is inside the chip keeps its cycles, and its rate for each SM and cycle.
static void scale_to(const rl_device *device, const rl_device *lender, int lanes,
                     emu_machine *machine) {
    double *constants = machine->constants;
    const double clock = known_or(clock_ghz(device) / clock_ghz(lender), 1),
                 size = (double)machine->units / lender->units, lent_gbs = machine->copy_gbs;
    take_roofs(device, lender, machine);
    for (rl_constant i = 0; i < RL_CONSTANT_COUNT; i++) {
        if (i <= RL_BLOCK_NS || i == RL_SAME_ADDRESS_NS || i == RL_SAME_LINE_NS)
            constants[i] /= i == RL_DRAM_NS ? 1 : clock;
        else if (i == RL_DRAM_SCATTERED_LOAD_RATE || i == RL_DRAM_SCATTERED_STORE_RATE)
            constants[i] *= machine->copy_gbs / lent_gbs;
        else if (i == RL_BLOCK_RATE || i == RL_UNIT_LOAD_RATE || i == RL_UNIT_STORE_RATE)
            constants[i] *= clock;
        else if (i >= RL_FMA_RATE && i != RL_HOST_COPY_RATE)
            constants[i] *=
                clock * size * (i <= RL_SHUFFLE_RATE ? NVIDIA_LANES / (double)lanes : 1);
    }
    // Only Hopper and later keep a third of the rate for instructions that span several warps.
    const double matrix = device->roofs[RL_FP16_MATRIX].rate,
                 lent_share =
                     lender->micro.constants[RL_MATRIX_RATE] / lender->roofs[RL_FP16_MATRIX].rate;
    constants[RL_MATRIX_RATE] = known_or(
        rl_flops_a_clock(device->arch, RL_FP16_MATRIX) >= 4096 ? matrix * lent_share : matrix,
        known_or(device->roofs[RL_FP32].rate, constants[RL_MATRIX_RATE]));
    machine->l2_bytes *= known_or(device->cache_bytes / lender->cache_bytes, 1);
}

static bool is_same_card(const rl_device *device, const rl_device *card) {
    return strcmp(device->name, card->name) == 0 && device->units == card->units;
}

static bool load_validated(size_t index, rl_device *card, rl_error *error) {
    char path[RL_PATH_SIZE];
    return rl_kit_path(validated_files[index], path, error) &&
           rl_ceilings_load(path, card, error) &&
           (rl_micro_is_whole(&card->micro) ||
            RL_FAIL(error, "%s lacks its microbenchmarks", path));
}

static void time_pipes(const rl_device *device, int lanes, emu_machine *machine) {
    const double units = machine->units, flops = 2.0 * lanes;
    machine->issue_ns = units / machine->constants[RL_FMA_RATE];
    machine->fma_ns = fmax(machine->issue_ns, units * flops / device->roofs[RL_FP32].rate);
    machine->fp64_ns = known_or(units * flops / device->roofs[RL_FP64].rate, 64 * machine->fma_ns);
    machine->warpgroup_rate =
        known_or(device->roofs[RL_FP16_MATRIX].rate, machine->constants[RL_MATRIX_RATE]);
    machine->pass_ns = known_or(units * BANK_BYTES_A_PASS / device->roofs[RL_SHARED].rate,
                                SCHEDULERS * machine->issue_ns * NVIDIA_LANES / lanes);
}

bool machine_for(const rl_device *device, const rl_gpu_limits *limits, int units,
                 emu_machine *machine, rl_error *error) {
    static rl_device card;
    *machine = (emu_machine){.units = units, .l1_bytes = l1_bytes_of(limits)};
    for (size_t i = RL_COUNT(validated_files); i-- > 0 && !machine->is_validated;) {
        if (!load_validated(i, &card, error)) return false;
        machine->is_validated = is_same_card(device, &card) && limits->banks == RL_BANKS_NVIDIA;
    }
    const bool has_own = rl_micro_is_whole(&device->micro) && device->units > 0;
    take_measured(has_own ? device : &card, machine);
    if (!has_own && !machine->is_validated) scale_to(device, &card, limits->wave_size, machine);
    time_pipes(has_own || !machine->is_validated ? device : &card, limits->wave_size, machine);
    return true;
}
