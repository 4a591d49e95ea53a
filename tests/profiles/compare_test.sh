# shellcheck shell=bash disable=SC2154
# roofline compare on two profiles or two traces.
source tests/lib.sh

# table NAME "KERNEL,MS"...: each with a GFLOP and a GB.
table() {
    { echo name,ms,flops,bytes; printf '%s,1e9,1e9\n' "${@:2}"; } >"$work/$1.csv"
}

compare() {
    run ./roofline compare "$work/a.csv" "$work/b.csv" "$@"
}

test_each_kind_of_change_is_told_with_no_device() {
    table a fast,4 slow,1 slow,1 same,1 gone,0.5
    table b same,1.02 new,0.25 slow,3 fast,1
    compare --json
    expect_status 0
    expect_json '[.before.ms, .after.ms, .change_ms, .change] == [7.5, 5.27, -2.23, "faster"] and .warnings == [] and .before.device == null'
    expect_json '.kernels | map([.name, .change, .change_ms, .change_percent, .before.calls, .after.calls]) ==
        [["fast", "faster", -3, -75, 1, 1], ["slow", "slower", 1, 50, 2, 1], ["gone", "vanished", -0.5, null, 1, null],
         ["new", "appeared", 0.25, null, null, 1], ["same", "same", 0.02, 2, 1, 1]]'
    compare --top 2; expect "$out" '^  1 fast .* 4x faster$'; expect "$out" 'and 3 more'
}

test_a_limit_fails_the_whole_or_a_kernel_that_matters() {
    table a big,100 small,10 tiny,0.1
    table b big,110 small,11 tiny,0.11
    compare --fail-if-slower 10; expect_status 0
    compare --fail-if-slower 9.5% --json
    expect_status 1; expect_json '.failed and .reason == "the whole takes 10.0% longer"'
    table b big,50 small,20 tiny,0.1
    compare --fail-if-slower 10; expect_status 1; expect "$err" 'small takes 100.0% longer'; expect "$out" '^change .* faster$'
    table b big,100 small,10 tiny,0.5
    compare --fail-if-slower 10; expect_status 0
    table b big,50 small,10 small,10 tiny,0.1 # called twice, and no slower
    compare --fail-if-slower 10; expect_status 0
    table b big,100 small,10 tiny,0.1 new,20
    compare --fail-if-slower 10; expect_status 1
}

test_a_kernel_whose_types_changed_is_one_row_unless_that_is_a_guess() {
    table a '"void scale<float>(float *)",2' 'void add<1>(),1' 'void add<2>(),1'
    table b '"void scale<half>(half *)",1' 'void add<3>(),1'
    compare --json
    expect_json '.kernels | map(.change) == ["vanished", "vanished", "appeared", "faster"] and .[3].before.name == "void scale<float>(float *)"'
}

test_a_spreadsheets_total_of_the_times_is_no_kernel() {
    table a k,1 other,2; table b k,1 other,2
    echo Total,3,, >>"$work/b.csv"
    compare --json; expect_json '.after.ms == 3 and (.warnings[0] | test("b.csv: line 4 is left out"))'
}

test_an_untimed_launch_makes_nothing_look_faster() {
    table a k,1 k,1 other,1
    table b k,1 k,- other,1
    compare --json
    expect_json '.change == "same" and (.kernels | map(.name) == ["other"]) and (.warnings[0] | test("not timed.* k$"))'
    table b k,- other,-
    compare; expect_error 2 'do not both have times'
}

test_modelled_times_are_labelled_and_not_mixed_with_measured_ones() {
    table a k,2; table b k,1
    sed -i 1s/ms/modelled_ms/ "$work/a.csv"
    compare; expect_error 2 'a.csv has modelled times'
    sed -i 1s/ms/modelled_ms/ "$work/b.csv"
    compare --json; expect_json '.before.ms == null and .before.modelled_ms == 2 and .modelled_change_ms == -1'
}

test_the_plot_has_an_arrow_for_each_kernel_that_moved() {
    table a fast,4 slow,1 same,1 gone,0.5
    table b fast,1 slow,2 same,1 '<script>&'$'\e[2J',2
    compare --device h100-sxm -o "$work/plot.svg"
    expect_status 0; expect_not "$out" $'\e'
    [ "$(grep -c 'class="arrow"' "$work/plot.svg")" = 2 ] || fail "not two arrows"
    expect "$work/plot.svg" '1 fast \(4x faster\)'; expect "$work/plot.svg" 'gone \(vanished\)'
    expect "$work/plot.svg" '&lt;script&gt;&amp;'; expect_not "$work/plot.svg" $'<script>&|\e'
    compare --device h100-sxm --device h200-sxm --json
    expect_json '[.before, .after | .device.name] == ["NVIDIA H100 80GB HBM3", "NVIDIA H200"] and
        (.kernels[] | select(.name == "same") | .before.percent_of_roof > 1.4 * .after.percent_of_roof)'
}

test_the_profilers_layouts_agree_on_one_run() {
    run ./roofline compare tests/profiles/ncu-h200-{raw-page,metrics}.csv --json --fail-if-slower 2
    expect_status 0; expect_json '.change == "same" and (.kernels | length == 9 and all(.change == "same"))'
}

# trace NAME STEPS TYPE KERNEL_US STEP_US: each step is one product, with the GPU idle until the next.
trace() {
    jq -n --argjson steps "$2" --arg type "$3" --argjson us "$4" --argjson period "$5" '
        {deviceProperties: [{id: 0, name: "NVIDIA H100 80GB HBM3", computeMajor: 9, computeMinor: 0, numSms: 132}],
         traceEvents: [range($steps) | (. + 1) as $id | ($id * $period) as $start | {ph: "X", pid: 0, tid: 1, ts: $start} +
            ({cat: "user_annotation", name: "ProfilerStep#\($id)", dur: $period, args: {}},
             {cat: "cpu_op", name: "aten::mm", dur: 5, args: ({"External id": $id} +
                if $type == "" then {} else {"Input Dims": [[4096, 4096], [4096, 4096]], "Input type": [$type, $type]} end)},
             {cat: "kernel", name: "gemm", dur: $us, args: {"External id": $id, device: 0, stream: 7}})]}' | gzip >"$work/$1.json.gz"
}

test_traces_are_compared_by_the_step_with_their_idle_time() {
    trace a 2 float 3000 3000; trace b 4 c10::BFloat16 200 200
    run ./roofline compare "$work"/[ab].json.gz --json
    expect_json '.by_step and [.before.ms, .after.ms] == [3, 0.2] and (.kernels | length == 1) and (.kernels[0] |
        .change == "faster" and .after.calls == 1 and (.before.name | test("^mm fp32")) and (.after.name | test("^mm bf16")))'
    trace b 2 float 3000 5000
    run ./roofline compare "$work"/[ab].json.gz --json --fail-if-slower 10
    expect_status 1; expect_json '.kernels[0].change == "same" and .after.idle_ms == 1 and .reason == "a step takes 33.3% longer"'
    trace b 2 '' 3000 3000
    run ./roofline compare "$work/a.json.gz" tests/profiles/ncu-h100-layer.csv; expect_error 2 'compare two of a kind'
}

test_a_trace_without_shapes_or_of_a_graph_is_matched_by_its_kernels() {
    trace a 2 float 3000 3000; trace b 2 '' 1500 3000; trace c 2 float 1500 3000
    gunzip -c "$work/c.json.gz" | jq '.traceEvents |= map(select(.cat == "kernel").args = {correlation: .ts, device: 0, stream: 7} |
        ., (select(.cat == "kernel") | .cat = "cuda_runtime" | .name = "cudaGraphLaunch" | .dur = 1))' >"$work/graph.json"
    for other in b.json.gz graph.json; do
        run ./roofline compare "$work/a.json.gz" "$work/$other" --json
        expect_json '.by_kernel and .warnings == [] and [.kernels[] | .name, .change, .before.ms, .after.ms] == ["gemm", "faster", 3, 1.5]'
    done
    run ./roofline compare "$work"/[ac].json.gz --json; expect_json '.by_kernel == false'
}

test_bad_usage_is_one_line_and_costs_no_file() {
    table a k,1; table b k,2
    cp "$work/b.csv" "$work/kept"
    compare --device R -o "$work/b.csv"; expect_error 2 b.csv
    cmp "$work/b.csv" "$work/kept"
    compare -o "$work/plot.svg"; expect_error 2 'a plot needs roofs'
    compare --fail-if-slower fast; expect_error 2 'fail-if-slower'
    compare --fail-if-slower -5; expect_error 2 'fail-if-slower'
    compare "$work/a.csv"; expect_error 2 'not 3'
    run ./roofline compare; expect_error 2 'give two files'
    run ./roofline compare "$work/a.csv" "$work/none.csv"; expect_error 2 none.csv
}

test_the_docs_show_what_the_command_prints() {
    env -C tests/profiles "$PWD/roofline" compare made-{before,after}.csv --device h100-sxm-measured -o "$work/plot.svg" | sed '$d' | sed '$d' >"$work/shown"
    sed -n '/^\$ roofline compare made/,/^```/p' docs/compare.md | sed '1d; $d' | diff - "$work/shown"
    cmp "$work/plot.svg" docs/compare.svg || fail "docs/compare.svg is stale: draw it again with this command"
}

run_tests
