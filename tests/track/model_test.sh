# shellcheck shell=bash disable=SC2154
# The verdict with no GPU. `make bench ONLY=model` holds every timed file to the cards' times.
source tests/lib.sh
source tests/judge/in_emulator.sh
source tests/explain/checks.sh
roofline=("$PWD/roofline")

# is_near_the_card FILE: the last verdict's time is within a factor of 1.5 of an H100's.
is_near_the_card() {
    expect_json ".modelled_ms / $(awk -F , -v file="$1" '$1 == file { print $2 }' tests/answers/times.csv) | . > 1 / 1.5 and . < 1.5"
}

# explains_near_an_h200 NAME FACTOR: for an answer in tests/answers/further.
explains_near_an_h200() {
    local file=tests/answers/further/$1.cpp
    run ./roofline explain "${1%--*}" --file "$file" --device h200-sxm --json --time-limit 120
    expect_json "([.kernels[].modelled_ms] | add) / $(awk -F , -v file="$file" '$1 == file { print $3 }' tests/answers/times.csv) | . > 1 / $2 and . < $2"
}

test_dodging_a_finding_does_not_pass() {
    for file in tests/faults/slow/*.cpp; do
        name=$(basename "$file")
        judge "${name%--*}" "$file" --time-limit 60
        expect_json '.correct and .outcome == "too_slow" and .judged_by == "model"'
    done
}

test_a_slow_answer_gets_a_labelled_time_and_a_cause_twice_the_same() {
    file=tests/answers/vector-addition--few-blocks.cpp
    judge vector-addition $file --time-limit 60
    is_near_the_card $file
    expect_json '[.outcome, .bound_by, .model_validated, .ms, .speedup] == ["too_slow", "latency", true, null, null]'
    expect_json '.findings[0].modelled_gain_ms > .modelled_ms / 2'
    first=$(jq .modelled_ms "$out")
    judge vector-addition $file --time-limit 60; expect_json ".modelled_ms == $first"
}

test_the_plain_fix_passes_and_no_modelled_speed_is_stored() {
    file=tests/answers/column-scale--coalesced.cpp
    run ./roofline check column-scale --file $file --emulate --time-limit 60
    expect_status 0
    expect "$out" '^time +: .*\(modelled\)'; expect "$out" '^  DRAM .*#.*#'
    run ./roofline list --json
    expect_json '.modules[].problems[] | select(.name == "column-scale") | .solved and .best_speedup == null'
}

test_launches_and_unused_matrix_cores_are_findings() {
    for case in vector-addition--many-launches:launch_bound gemm--scalar:no_matrix_cores; do
        run ./roofline explain "${case%--*}" --file "tests/answers/${case%:*}.cpp" --json --time-limit 120
        expect_json ".kernels[0].findings[0].kind == \"${case#*:}\""
    done
}

test_blocks_that_leave_at_once_are_told_from_the_rest() {
    explains_near_an_h200 grouped-gemm--four-by-four 1.5
}

test_neighbouring_blocks_meet_at_their_atomics() {
    explains_near_an_h200 row-sum--atomic-per-warp 1.5
    expect_json '.kernels[0].bound_by == "atomics"'
}

test_prefetching_hides_the_wait_of_a_look_back() {
    ./roofline solution prefix-sum --json | jq -r .code >"$work/with.cpp"
    sed '/^    prefetch_later_tile(/d' "$work/with.cpp" >"$work/without.cpp"
    for file in with without; do
        ./roofline explain prefix-sum --file "$work/$file.cpp" --device h100-sxm --json --time-limit 120
    done | jq -s 'map([.kernels[].modelled_ms] | add)' >"$out"
    expect_json '.[1] / .[0] | . > 1.1 and . < 1.6'
}

test_a_pipeline_is_sampled_once_full_and_its_listeners_hold_up_no_others() {
    ./roofline solution batch-normalization --json | jq -r .code >"$work/strips.cpp"
    run ./roofline explain batch-normalization --file "$work/strips.cpp" --device h100-sxm --json --time-limit 120
    expect_json '[.kernels[].modelled_ms] | add | . > 0.177 and . < 0.235' # an H100's time, within 15%
}

test_one_warps_shuffles_do_not_wait_for_anothers() {
    program "$work/shuffles.cu" 'float sum = threadIdx.x;
        for (int i = 0; i < 8; i++) { for (int j = 0; j < 32; j++) sum += __shfl_xor_sync(~0U, sum, 1); __syncthreads(); }
        x[threadIdx.x] = sum;' 'k<<<1, 32>>>(x, 0); k<<<1, 256>>>(x, 0);'
    explain "$work/shuffles.cu"
    expect_json '.kernels[1].modelled_ms / .kernels[0].modelled_ms < 1.5'
}

test_a_short_loop_keeps_many_loads_in_flight() {
    explains_near_an_h200 column-scale--thread-per-column 2
}

test_a_loop_that_must_stay_rolled_waits_for_each_load() {
    program "$work/loops.cu" 'float sum = 0;
        if (n % 2) { _Pragma("unroll 1") for (int i = threadIdx.x; i < n; i += 32) sum += x[i]; }
        else for (int i = threadIdx.x; i < n; i += 32) sum += x[i];
        x[threadIdx.x] = sum;' 'for (int odd = 1; odd >= 0; odd--) { cudaMemset(x, 0, 1 << 20); k<<<1, 32>>>(x, (1 << 17) + odd); }'
    explain "$work/loops.cu"
    expect_json '.kernels[0].modelled_ms / .kernels[1].modelled_ms | . > 5 and . < 20'
}

test_coalescing_gains_the_bus_time_of_sectors_that_are_mostly_unused() {
    program "$work/strided.cu" 'const int i = blockIdx.x * 256 + threadIdx.x; x[n + i] = x[i * 8];' \
        'cudaMalloc(&x, 1 << 28); cudaMemset(x, 0, 1 << 28); k<<<16384, 256>>>(x, 1 << 25);'
    explain "$work/strided.cu" --time-limit 120
    expect_json '.kernels[0] | .bound_by == "dram" and .findings[0].modelled_gain_ms > .modelled_ms / 2'
}

test_a_programs_launches_are_placed_as_modelled() {
    program "$work/two.cu" 'for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) { float2 *at = (float2 *)x + i; const float2 old = *at; *at = make_float2(old.y + 1, 2 * old.x); }' \
        'cudaMemset(x, 0, 1 << 26); k<<<8192, 256>>>(x, 1 << 22); k<<<132, 256>>>(x, 1 << 22);'
    explain "$work/two.cu" --csv "$work/two.csv" --time-limit 120
    expect_json '[.kernels[].bound_by] == ["dram", "latency"] and .kernels[1].findings[0].kind == "latency_bound"'
    run ./roofline place "$work/two.csv" --device h100-sxm --json
    expect_json '.kernels | all(.ms == null and .percent_of_roof == null and .modelled_percent_of_roof > 0)'
    for command in place plot 'report -o -'; do
        # shellcheck disable=SC2086
        run ./roofline $command "$work/two.csv" --device h100-sxm; expect "$out" 'modelled.* not measured'
    done
    run ./roofline explain "$work/two.cu" --device mi300x --time-limit 120; expect "$out" 'not validated'
}

[ "$ROOFLINE_ENGINE" = ptx ] || unset -f test_a_loop_that_must_stay_rolled_waits_for_each_load # it sees no pragma
run_tests
