# shellcheck shell=bash disable=SC2154
# roofline drill and mock, as a learner meets them.
source tests/lib.sh
export GPU_ARCH=cpu NVCC='' HIPCC=''

key_of() { ./roofline "$@" --json | jq -r '.questions[].answer'; }

test_piped_keys_are_all_right() {
    run ./roofline drill --seed 3 --count 50 --device mi300x < <(key_of drill --seed 3 --count 50 --device mi300x)
    expect_status 0; expect "$out" '^50 of 50 right'; expect "$out" '^On AMD Instinct MI300X \(datasheet'
    run ./roofline drill --topics --json; expect_json '.topics | length >= 14 and all(.asked == 2 and .right == 2)'
}

test_piped_answers_may_end_their_lines_in_any_way() {
    for end in '\r' '\r\n' '\r\r'; do
        run ./roofline drill --seed 3 --count 5 < <(key_of drill --seed 3 --count 5 | awk -v ORS="$end" 1)
        expect "$out" '^5 of 5 right'
    done
    run ./roofline drill --seed 3 --count 2 < <(printf '?\r\n?\r\n'); expect_not "$err" 'Try again'
}

test_a_seed_repeats_and_no_seed_does_not() {
    cmp <(./roofline drill --seed 1 --json) <(./roofline drill --seed 1 --json)
    [ "$(./roofline drill --json)" != "$(./roofline drill --json)" ]
    run ./roofline drill --seed 1 --json
    again=$(./roofline drill --json --count 1 --topic "$(jq -r '.questions[6].topic' "$out")" --seed "$(jq '.questions[6].seed' "$out")")
    expect_json ".questions[6] == $(jq '.questions[0]' <<<"$again")"
    run ./roofline drill sectors --warp 64 --count 30 --json; expect_json '.questions | all(.text | contains("64 lanes"))'
}

test_a_slip_is_named_and_an_unreadable_answer_costs_nothing() {
    run ./roofline drill 01 <<<$'what\033[2J\n\n0,17\n1/12\n1/8'
    expect_status 1; expect "$out" 'classic slip: an FMA as 1'; expect "$out" 'I = FLOPs / bytes = 0.167'
    expect "$err" 'not counted.*comma is ambiguous'; expect_not "$err" $'\033'
    expect "$out" '^1 of 2 right'
    expect "$ROOFLINE_HOME/progress" '^01.part-a2 = right'; expect_not "$ROOFLINE_HOME/progress" 'part-a1|solved'
}

test_exercise_2_takes_formulas() {
    run ./roofline drill 02 < <(./roofline drill 02 --json | jq -r '.questions[] | .formula // .answer')
    expect_status 0; expect "$out" '^Right: 8sd \+ 8s\^2 = 545 MB'
    run ./roofline drill 02 <<<$'4*s^2*n\n4s^2d/B\n2*s^2*d\n8 x 8192 s'
    [ "$(grep -c "not counted.*formula in the letters 'sd'" "$err")" = 2 ]; expect "$out" 'classic slip: an FMA as 1'
    expect "$out" 'But at s = 4096 and d = 128, yours gives 268 MB, not 138'; expect "$out" '^0 of 2 right'
}

test_the_paper_exercises_are_solved_in_order() {
    mkdir -p "$ROOFLINE_HOME/ceilings"; cp devices/h100-sxm-measured.ceilings "$ROOFLINE_HOME/ceilings"
    for number in 01 02; do
        run ./roofline --json; expect_json "first(.steps[] | select((.done | not) and .name != \"lessons\")).command == \"roofline drill $number\""
        run ./roofline drill $number < <(key_of drill $number | sed '1s/.*/?/'); expect_status 1; expect "$out" ' 1 left'
        run ./roofline drill $number < <(key_of drill $number); expect_status 0
        [ -f "$(tail -n 1 "$out")" ]
    done
    run ./roofline --json; expect_json 'first(.steps[] | select((.done | not) and .name != "lessons")).name == "03"'
}

test_ctrl_c_keeps_the_progress() {
    mkfifo "$work/keys"
    # A job in the background ignores SIGINT. timeout undoes that, and passes the signal on.
    timeout --foreground --preserve-status 60 ./roofline drill --seed 4 <"$work/keys" >"$out" 2>"$err" &
    exec 3>"$work/keys"
    key_of drill --seed 4 --count 2 >&3
    await "$out" '^3 of 10'
    kill -INT $!
    wait $! || status=$?
    expect_status 130; expect "$out" '^2 of 2 right'; expect "$ROOFLINE_HOME/progress" '^drill.answered = 2$'
}

test_a_missed_topic_comes_back_in_the_next_run() {
    ./roofline drill tail --count 1 <<<'?'
    run ./roofline drill --count 3 <<<$'?\n?\n?'; expect "$out" '^3 of 3: tail'
}

test_damaged_progress_is_reported_and_kept() {
    mkdir -p "$ROOFLINE_HOME"; echo 'roofline-progress 9' >"$ROOFLINE_HOME/progress"
    run ./roofline drill --seed 1 --count 2 < <(key_of drill --seed 1 --count 2)
    expect_status 1; expect "$out" '^2 of 2 right'; expect "$err" 'the file is kept'
    [ "$(cat "$ROOFLINE_HOME/progress")" = 'roofline-progress 9' ]
}

test_the_sheet_has_its_key_at_the_end_and_names_stay_text() {
    printf 'roofline-ceilings 1\nname = <b>[x](y)\narch = sm_90\ncopy_gbs = 1000\nfp32_gflops = 20000\nend\n' >"$work/device"
    run ./roofline drill --sheet --count 5 --seed 2 --device "$work/device"
    expect_status 0; grep -qF '\<b\>\[x\](y)' "$out"
    [ "$(sed '/^## Key/,$d' "$out" | grep -c '^Answer:')" = 5 ]
    [ "$(sed '1,/^## Key/d' "$out" | grep -c '^### ')" = 5 ]
    [ ! -e "$ROOFLINE_HOME/progress" ]
}

test_the_mock_scores_by_competency() {
    ./roofline mock --seed 8 --json >"$work/mock.json"
    run ./roofline mock --seed 8 < <(jq -r '.questions[] | if .competency == "classify" then "?" else .answer end' "$work/mock.json")
    expect_status 0; expect "$out" '^You have 30:00'; expect "$out" '^The working for question'
    expect "$out" '^classify +0 of [1-9] .*practise: roofline drill --topic [a-z]'
    [ "$(grep -c ' strong$' "$out")" = 4 ]
    expect "$ROOFLINE_HOME/progress" '^mock.taken = 1$'
}

test_the_mock_ends_when_time_is_up() {
    mkfifo "$work/keys"; exec 3<>"$work/keys"
    run timeout 60 ./roofline mock --minutes 0.005 <&3
    expect_status 0; expect "$out" '^Time is up'; expect "$out" '^estimate .* not reached'
}

test_explain_agrees_with_the_mock_on_each_slow_kernel() {
    for seed in {1..30}; do ./roofline mock --seed "$seed" --json; done |
        jq -s '[.[].questions[] | select(.text | contains("__global__")) | {answer: (.answer + if .text | contains("float sum = 0") then " in a product" else "" end), code: (.text | capture("(?<it>    __global__.*\n    })"; "m").it)}] | unique' >"$work/kernels.json"
    {
        jq -r 'to_entries[] | "namespace k\(.key) {\n\(.value.code)\n}"' "$work/kernels.json"
        echo 'int main() { float *in, *out; cudaMalloc(&in, 1 << 22); cudaMalloc(&out, 1 << 22);'
        jq -r 'to_entries[] | "k\(.key)::kernel<<<" + ({"atomic contention": "1024, 256>>>(in, out, 1 << 18);",
            "divergence": "1024, 256>>>(in, out, 256);", "uncoalesced accesses": "1024, 256>>>(in, out, 4);",
            "bank conflicts": "dim3(16, 16), dim3(32, 32)>>>(in, out, 512);",
            "uncoalesced accesses in a product": "dim3(2, 32), dim3(64, 4)>>>(in, out, 128);",
            "bank conflicts in a product": "dim3(4, 4), dim3(32, 32)>>>(in, out, 128);",
            "no reuse on chip in a product": "dim3(4, 4), dim3(32, 32)>>>(in, out, 128);"}[.value.answer])' "$work/kernels.json"
        echo '}'
    } >"$work/kernels.cu"
    run ./roofline explain "$work/kernels.cu" --json
    expect_json '[.kernels[].findings[0].kind | sub("stores"; "loads")] == ["atomic_contention", "bank_conflicts", "bank_conflicts", "warp_divergence", "missing_tiling", "uncoalesced_loads", "uncoalesced_loads"]'
}

test_the_solutions_plots_are_what_the_code_draws() {
    "$BUILD/figures" "$work"
    for figure in solutions/*.svg; do cmp "$figure" "$work/${figure##*/}" || fail "run make figures"; done
}

test_bad_usage_names_the_cause() {
    run ./roofline drill --topic ocupancy; expect_error 2 'did you mean occupancy'
    run ./roofline drill --count 0; expect_error 2 'from 1 to 1000'
    run ./roofline drill --seed -1; expect_error 2 '--seed'
    run ./roofline drill --warp 16; expect_error 2 '32 or 64'
    run ./roofline drill 01 --device t4; expect_error 2 'is fixed'
    run ./roofline mock --minutes 0; expect_error 2 'above zero'
    run ./roofline mock --scenario chess; expect_error 2 'use serving, '
    printf 'roofline-ceilings 1\nname = Odd\ncopy_gbs = 1e9\nfp32_gflops = 1\nend\n' >"$work/device"
    run ./roofline drill batch --device "$work/device"; expect_error 2 'no question on batch makes sense'
}

test_no_number_follows_the_wrong_article() {
    for seed in {1..40}; do ./roofline drill --seed "$seed" --count 40 --json; done | jq -r '.. | strings' >"$out"
    expect "$out" 'memory bus of 8192 bits'
    expect_not "$out" '\b[Aa] (8|1[18]\b|int|fp)'
}

run_tests
