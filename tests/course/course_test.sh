# shellcheck shell=bash disable=SC2154
# The learner's loop, with no GPU.
source tests/lib.sh
export GPU_ARCH=cpu NVCC='' HIPCC=''

own() { echo "$ROOFLINE_WORK/$1.cpp"; }
solve() { mkdir -p "$ROOFLINE_WORK"; cp solutions/track/*/"$1"/solution.cpp "$(own "$1")"; }

test_the_bare_command_leads_through_the_course() {
    run ./roofline --json; expect_json '.next == "lessons" and ([.steps[].done] | any | not)'
    ./roofline lesson 0
    run ./roofline; expect "$out" '^    roofline lesson 1$'
    ./roofline lesson 1
    run ./roofline; expect "$out" '^    roofline start vector-addition$'
    mkdir -p "$ROOFLINE_HOME/ceilings"; cp devices/h100-sxm-measured.ceilings "$ROOFLINE_HOME/ceilings"
    run ./roofline; expect "$out" '^done +measure'
    run ./roofline start; expect "$out" '^# vector-addition'
    run ./roofline; expect "$out" '^    roofline watch vector-addition$'
    solve vector-addition; ./roofline check
    run ./roofline; expect "$out" '1 of [0-9]+ solved'; expect "$out" 'roofline start matrix-copy'
    expect "$out" '^next +03 '; expect "$out" '^ +01 .*after lesson 5'
    echo 03.solved = 2026-01-01 | sed -i '1r /dev/stdin' "$ROOFLINE_HOME/progress"
    run ./roofline; expect "$out" '^next +track '
    ./roofline lesson 5
    run ./roofline; expect "$out" '^next +01 '; expect "$out" '^ +02 .*after lesson 6'
    run ./roofline list; expect "$out" '^   vector-addition +solved'
    expect_not "$out" '.{101}'; expect "$out" '^   column-scale .* slow: multiply'
    run ./roofline list --json
    expect_json '.modules | length == 7 and all(.objective != "" and .tip != "")'
    expect_json '.modules[0].problems | [.[0, 4] | [.type, .solved, .best_speedup]] == [["write", true, null], ["slow", false, null]]'
}

test_the_course_does_not_wait_for_a_round_that_needs_a_missing_nvcc() {
    ./roofline start frame-median
    run ./roofline start; expect "$out" '^# vector-addition'
    ./roofline lesson 0; ./roofline lesson 4
    run ./roofline plan --days 7 --json; expect_json 'any(.left_out[]; .name == "frame-median")'
}

test_start_never_overwrites_and_reset_keeps_every_version() {
    run ./roofline start Row_Sum --json; expect_json '.created'
    cmp "$(own row-sum)" exercises/track/*/row-sum/starter.cpp
    printf 'first\0try' >"$(own row-sum)"
    run ./roofline start row-sum; expect "$out" 'as you left it'
    run ./roofline reset row-sum; expect "$out" 'backups/row-sum.1.cpp'
    echo second >"$(own row-sum)"
    ./roofline reset row-sum
    run ./roofline reset row-sum --json; expect_json '.backup == null'
    cmp "$(own row-sum)" exercises/track/*/row-sum/starter.cpp
    cmp "$ROOFLINE_WORK/backups/row-sum.1.cpp" <(printf 'first\0try')
    cmp "$ROOFLINE_WORK/backups/row-sum.2.cpp" <(echo second)
    run ./roofline reset; expect_error 2 'name the problem'
}

test_every_problem_has_its_pages() {
    while read -r name type; do
        for seen in 1 2 3 3; do
            run ./roofline hint "$name" --json
            expect_json "(.hints | unique | length) == $seen and (.hints | all(length > 80))"
        done
        run ./roofline solution "$name"
        headings=('The design')
        [ "$type" = write ] || headings=('The evidence' 'The fix')
        for heading in "${headings[@]}" 'On the roofline' 'In an interview'; do expect "$out" "^## $heading"; done
        # Laid out for a terminal, it loses no word.
        cmp <(sed 's/^```.*//; s/](\(\.\.\/\)*/(/g' solutions/track/*/"$name"/README.md | tr -cd 'A-Za-z0-9') \
            <(sed '/^## solutions/,$d' "$out" | tr -cd 'A-Za-z0-9')
        if [ "$type" = write ]; then
            # The write-up's figures are the judge's own.
            { ./roofline guess "$name" 1e9 compute || true; } | sed 's/^No: //' >"$work/counts"
            [[ $(wc -l <"$work/counts") = 2 && $(tr '\n' ' ' <"$out") == *" $(tr '\n' ' ' <"$work/counts")"* ]] ||
                fail "$name lacks: $(cat "$work/counts")"
        fi
        signature=$(grep -h '^extern "C"' exercises/track/*/"$name"/starter.cpp)
        run ./roofline start "$name"; grep -qF "${signature% \{}" "$out"
        expect_not "$out" '\*\*|```'
        [ "$type" = write ] || ! grep -Ei 'coalesc|bank|conflict|diverg|occupan|latency|tiling|reuse|conten' "$out" "$(own "$name")" ||
            fail "$name gives its cause away"
    done < <(./roofline list --json | jq -r '.modules[].problems[] | select(.type != "vliw") | "\(.name) \(.type)"')
}

test_lists_and_indented_code_keep_their_lines() {
    run ./roofline start vliw-lookup; expect "$out" '^    x = table\[code\] \* scale$'
    run ./roofline solution reduction; expect "$out" '^2\. [A-Z]'
}

test_a_prediction_is_graded_and_shown_beside_the_count() {
    run ./roofline guess vector-addition 1/12 memory --json; expect_status 0; expect_json '.right and .verdict == "memory-bound"'
    run ./roofline guess vector-addition 1/12 compute; expect_status 1
    run ./roofline guess matrix-copy 0 mem; expect_status 0
    run ./roofline guess vector-addition 1/12; expect_error 2 'an intensity and a verdict'
    solve vector-addition
    run ./roofline guess <<<$'lots\n1/4\nmemory bound'; expect_status 1; expect "$err" 'not a number'
    run ./roofline check; expect "$out" '^counts +: 6.71e7 FLOPs over 805 MB .*: 0.0833 FLOP/byte; you predicted 0.25$'
}

test_guesses_are_read_as_people_type_them() {
    for right in 'bank conflicts' Bank-Conflict bank_conflicts 3; do
        run ./roofline guess tiled-transpose "$right"; expect_status 0; expect "$out" '^Right'
    done
    run ./roofline guess tiled-transpose low occupancy; expect_status 1; expect_not "$out" bank
    run ./roofline guess column-scale strided writes; expect_status 0
    run ./roofline guess row-sum bank or divergence; expect_error 2 'more than one'
    run ./roofline guess row-sum 'warp divregence'; expect_error 2 'did you mean warp_divergence'
    run ./roofline guess row-sun 4; expect_error 2 'did you mean row-sum'
    ./roofline start row-sum
    run ./roofline guess <<<$'no idea\n4'; expect_status 0; expect "$err" 'not one of the choices'
    run ./roofline guess warp divergence; expect_status 0
    run ./roofline guess </dev/null; expect_status 2
}

test_a_work_file_can_stand_for_its_problem() {
    ./roofline start small-histogram
    run ./roofline explain "$(own small-histogram)"; expect "$out" '1\. atomic_contention'
    run ./roofline check "$(own small-histogram)" --json; expect_json '.name == "small-histogram"'
}

test_watch_checks_on_save_and_takes_keys() {
    mkfifo "$work/keys"
    ./roofline watch small-histogram <"$work/keys" >"$out" 2>&1 &
    exec 3>"$work/keys"
    await "$out" 'NOT PASSED'
    printf 'hg7\ne' >&3
    await "$out" 'hint 1 of 3'; await "$out" '^Right'; await "$out" '1\. atomic_contention'
    echo 'oops' >>"$(own small-histogram)"
    await "$out" 'FAILED .compile_error'
    cp solutions/track/*/small-histogram/solution.cpp "$work/saved"; mv "$work/saved" "$(own small-histogram)"
    await "$out" ': PASSED'
    printf nq >&3
    wait $!
    expect "$out" '^# rms-normalization'
    [ "$(grep -c '^==== checking' "$out")" = 4 ]
}

test_watch_drops_a_check_when_the_file_is_saved_again() {
    endless_tool "$work/endless"
    mkfifo "$work/keys"
    CXX=$work/endless ./roofline watch small-histogram <"$work/keys" >"$out" 2>&1 &
    exec 3>"$work/keys"
    await "$work/endless.log" started
    echo '// more' >>"$(own small-histogram)"
    await "$out" '^==== checking' 2
    kill $!
    wait $! || expect_not "$out" verdict
}

test_watch_gives_the_terminal_back_and_colours_only_there() {
    needs script
    mkfifo "$work/keys"
    TERM=xterm script -qfec './roofline watch small-histogram; stty -a' /dev/null <"$work/keys" >"$out" &
    exec 3>"$work/keys"
    await "$out" 'q quit'
    printf q >&3
    wait $!
    expect "$out" $'\033\\[1;33mNOT PASSED'; expect "$out" ' icanon .* echo '
    NO_COLOR=1 TERM=xterm run script -qec ./roofline /dev/null; expect_not "$out" $'\033'
    TERM=xterm run ./roofline; expect_not "$out" $'\033'
}

test_checks_at_once_lose_nothing() {
    for name in small-histogram segment-reverse row-sum; do
        ./roofline check $name --file solutions/track/*/$name/solution.cpp &
        for _ in 1 2 3; do ./roofline hint $name & done
    done
    wait
    [ "$(grep -Ec 'solved =|hints = 3' "$ROOFLINE_HOME/progress")" = 6 ]
}

test_an_interrupt_or_a_kill_loses_nothing() {
    ./roofline start row-sum; solve row-sum; ./roofline check row-sum
    cp "$ROOFLINE_HOME/progress" "$work/before"
    mkdir "$work/tmp"
    for signal in INT TERM KILL; do
        TMPDIR=$work/tmp stop_while_compiling $signal ./roofline check square-matmul \
            --file solutions/track/*/square-matmul/solution.cpp
        expect_status $((128 + $(kill -l $signal)))
        [ ! -s "$out" ]
        [ $signal = KILL ] || [ -z "$(ls "$work/tmp")" ]
        cmp "$ROOFLINE_HOME/progress" "$work/before"
    done
    ./roofline check row-sum
}

with_no_room() {
    (trap '' XFSZ && ulimit -f 0 && "$@" 2>&1 || echo "exit $?") | cat >"$out"
}

test_a_full_disk_loses_nothing() {
    ./roofline start row-sum; ./roofline hint row-sum
    echo mine >"$(own row-sum)"
    cp "$ROOFLINE_HOME/progress" "$work/before"
    with_no_room ./roofline reset row-sum; expect "$out" 'cannot write'; expect "$out" '^exit 1'
    with_no_room ./roofline start column-scale; expect "$out" 'cannot write'
    with_no_room ./roofline hint row-sum; expect "$out" 'cannot write'; expect "$out" 'hint 2 of 3'
    with_no_room ./roofline check row-sum; expect "$out" 'cannot write'; expect "$out" '^exit 1'
    cmp "$ROOFLINE_HOME/progress" "$work/before"
    [ "$(find "$ROOFLINE_WORK" -type f -exec cat {} +)" = mine ]
}

test_stored_progress_opens_whole_and_keeps_what_it_does_not_know() {
    mkdir -p "$ROOFLINE_HOME"; cp tests/fixtures/format-1.progress "$ROOFLINE_HOME/progress"
    run ./roofline list --json
    expect_json '.modules[].problems[] | select(.name == "row-sum") | .solved and .at_the_roof and .best_speedup == 2.98'
    expect_json '.modules[].problems[] | select(.name == "vliw") | .solved and .best_cycles == 20000'
    run ./roofline hint column-scale --json; expect_json '.left == 1'
    diff <(sed 's/hints = 1/hints = 2/' tests/fixtures/format-1.progress) "$ROOFLINE_HOME/progress"
}

test_damaged_or_newer_progress_is_reported_and_kept() {
    mkdir -p "$ROOFLINE_HOME"
    for damage in 's/progress 1/progress 2/' '/^end/d' 's/2.98/2,98/'; do
        sed "$damage" tests/fixtures/format-1.progress | tee "$work/before" >"$ROOFLINE_HOME/progress"
        run ./roofline; expect_status 1; expect "$err" 'the file is kept'
        run ./roofline hint row-sum; expect "$err" 'the file is kept'
        cmp "$ROOFLINE_HOME/progress" "$work/before"
    done
    run ./roofline check small-histogram --file solutions/track/*/small-histogram/solution.cpp --json
    expect_status 1; expect_json '.passed and (.recorded | not)'; expect "$err" 'not saved'
    cmp "$ROOFLINE_HOME/progress" "$work/before"
}

test_doctor_names_each_fault_and_its_fix() {
    broken() { expect_status 1; expect_json ".checks[] | select(.name == \"$1\") | .status == \"broken\" and (.fix | test(\"$2\"))"; }
    export KFD_NODES=$work/none CUDA_VISIBLE_DEVICES=''
    run ./roofline doctor --json; expect_status 0
    expect_json '.ok and (.checks[] | select(.name == "driver") | .status == "note")'
    touch "$work/file"
    printf '#!/bin/sh\necho 8.6\n' >"$work/nvidia-smi"; chmod +x "$work/nvidia-smi"
    PATH=$work:$PATH CUDA_VISIBLE_DEVICES=0 NVCC=no-nvcc CXX=no-compiler ROOFLINE_WORK=$work/file/x run ./roofline doctor --json
    broken compiler 'install g'; broken toolkit 'CUDA toolkit'; broken arch 'GPU_ARCH=sm_86'; broken work ROOFLINE_WORK
}

run_tests
