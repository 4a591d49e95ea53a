#include "../unit.h"

#include "../../common/devices.h"
#include "../../src/explain/model.h"

// Round figures, so that each time can be checked by hand.
static const emu_machine round_machine = {
    .constants = {[RL_BLOCK_NS] = 0, [RL_KERNEL_NS] = 1000, [RL_BLOCK_RATE] = 1e9},
    .units = 100,
    .knee = 3};

static double ns_of(launch_demand demand) {
    demand.free_runners = 1;
    return 1e6 * model_launch(&demand, &round_machine).ms - round_machine.constants[RL_KERNEL_NS];
}

#define assert_about(got, expected) assert_near(got, expected, 1e-3)

TEST(one_limit_alone_is_the_time) {
    assert_about(
        ns_of((launch_demand){.blocks = 1000, .resident = 8, .busy_ns = {[DRAM_BUSY] = 5e4}}), 5e4);
    assert_about(
        ns_of((launch_demand){.blocks = 1000, .resident = 8, .busy_ns = {[ISSUE_BUSY] = 5e6}}),
        5e4);
}

TEST(two_equal_limits_meet_in_a_knee) {
    assert_about(ns_of((launch_demand){.blocks = 1000,
                                       .resident = 8,
                                       .busy_ns = {[DRAM_BUSY] = 5e4, [ISSUE_BUSY] = 5e6}}),
                 5e4 * cbrt(2));
}

TEST(one_block_more_than_a_wave_costs_a_whole_wave) {
    assert_about(ns_of((launch_demand){.blocks = 800, .resident = 8, .waiting_ns = 1e4}), 1e4);
    assert_about(ns_of((launch_demand){.blocks = 801, .resident = 8, .waiting_ns = 1e4}), 2e4);
}

TEST(a_lone_block_cannot_hide_its_waiting) {
    assert_about(
        ns_of((launch_demand){
            .blocks = 100, .resident = 1, .busy_ns = {[ISSUE_BUSY] = 1e6}, .waiting_ns = 1e4}),
        2e4);
}

TEST(starting_blocks_is_a_limit_with_no_knee) {
    emu_machine machine = round_machine;
    machine.constants[RL_BLOCK_RATE] = 1;
    const launch_demand demand = {
        .blocks = 1e5, .resident = 8, .busy_ns = {[DRAM_BUSY] = 9e4}, .free_runners = 1};
    assert_about(1e6 * model_launch(&demand, &machine).ms, 1e5 + 1000);
}

TEST(a_large_block_takes_longer_to_replace) {
    emu_machine machine = round_machine;
    machine.constants[RL_BLOCK_NS] = 100, machine.constants[RL_LARGE_BLOCK_NS] = 400;
    launch_demand demand = {.blocks = 1000, .resident = 1, .free_runners = 1, .threads = 128};
    assert_about(1e6 * model_launch(&demand, &machine).limit_ms[BY_LATENCY], 10 * 100);
    demand.threads = 512;
    assert_about(1e6 * model_launch(&demand, &machine).limit_ms[BY_LATENCY], 10 * 200);
}

TEST(writes_delay_loads_by_how_busy_the_bus_is) {
    emu_machine machine = round_machine;
    machine.turn_ns = 200, machine.block_turn_ns = 600;
    launch_demand demand = {.blocks = 1e4,
                            .resident = 1,
                            .busy_ns = {[DRAM_BUSY] = 2e4},
                            .waiting_ns = 400,
                            .free_runners = 1,
                            .threads = 512,
                            .waits = {1, 1, 0}};
    assert_about(1e6 * model_launch(&demand, &machine).limit_ms[BY_LATENCY], 100 * 400);
    demand.waits.mix = 1;
    const modelled_time time = model_launch(&demand, &machine);
    const double busy = time.limit_ms[BY_DRAM] / (time.ms - 1e-3);
    assert_near(1e6 * time.limit_ms[BY_LATENCY], 100 * (400 + busy * (200 + 400 / 2.0)), 0.01);
}

TEST(the_longest_limit_binds) {
    const launch_demand demand = {.blocks = 1000,
                                  .resident = 8,
                                  .busy_ns = {[DRAM_BUSY] = 5e4, [L1_BUSY] = 6e6},
                                  .free_runners = 1};
    const modelled_time time = model_launch(&demand, &round_machine);
    assert_string_equal(limit_name(binding_limit(&time)), "l1");
}

static emu_machine machine_of(const char *name) {
    static rl_device device;
    emu_machine machine;
    rl_error error;
    assert_true(rl_find_device(name, &device, &error));
    assert_true(
        machine_for(&device, rl_gpu_limits_for(device.arch), device.units, &machine, &error));
    return machine;
}

TEST(only_the_measured_cards_are_validated) {
    assert_true(machine_of("h100-sxm").is_validated && machine_of("h200-sxm").is_validated);
    assert_false(machine_of("h100-pcie").is_validated || machine_of("mi300x").is_validated);
}

TEST(other_cards_scale_with_their_datasheets) {
    const emu_machine t4 = machine_of("t4"), h100 = machine_of("h100-sxm");
    assert_true(t4.copy_gbs > 0.8 * 320 && t4.copy_gbs < 320);
    assert_true(t4.l2_bytes < h100.l2_bytes / 10 && t4.fp64_ns > 16 * t4.fma_ns);
    for (rl_constant each = 0; each < RL_CONSTANT_COUNT; each++)
        assert_true(t4.constants[each] > 0 && isfinite(t4.constants[each]));
}

RUN_TESTS(T(one_limit_alone_is_the_time), T(two_equal_limits_meet_in_a_knee),
          T(one_block_more_than_a_wave_costs_a_whole_wave), T(a_lone_block_cannot_hide_its_waiting),
          T(starting_blocks_is_a_limit_with_no_knee), T(a_large_block_takes_longer_to_replace),
          T(writes_delay_loads_by_how_busy_the_bus_is), T(the_longest_limit_binds),
          T(only_the_measured_cards_are_validated), T(other_cards_scale_with_their_datasheets))
