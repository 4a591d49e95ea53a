# shellcheck shell=bash disable=SC2154
# Exercise 5: its answers are held to the recordings, and `roofline drill 05` is tried as a learner meets it.
source tests/lib.sh
export GPU_ARCH=cpu NVCC='' HIPCC=''
solution=solutions/05_read_a_profile_solution.md

key_of() { ./roofline drill 05 "$@" --json | jq -r '.questions[].answer'; }

# holds FILTER: it finds no fault in the kernels, as recordings.jq reads them.
holds() {
    for page in {exercises,solutions}/profiles/*.md; do
        jq -n --arg path "$page" --rawfile page "$page" --rawfile source "${page%.md}.cpp" '{($path): {$page, $source}}'
    done | jq -s add >"$work/pages"
    for seed in $(seq "${2:-1}"); do ./roofline drill 05 --seed "$seed" --json; done >"$work/draws"
    run jq -L tests/drills -s --slurpfile pages "$work/pages" --rawfile solution $solution --rawfile key exercises/05_read_a_profile.md \
        "include \"recordings\"; kernels(\$pages[0]; \$solution) | if length == 10 then [$1] else error(\"not ten\") end" "$work/draws"
    expect_status 0; expect_json '. == []'
}

test_the_line_of_each_answer_shows_its_cause_and_no_line_offered_beside_it_shows_one() { holds '.[] | line_faults' 30; }
test_every_figure_and_instruction_in_the_solution_is_in_the_recordings() { holds '.[] | prose_faults, table_faults'; }
test_every_fix_is_faster_and_computes_the_same() { holds '.[] | fix_faults'; }
# shellcheck disable=SC2016
test_the_key_explains_every_line() { holds '.[] | unexplained($key)'; }

test_the_recordings_are_of_these_sources() {
    for source in {exercises,solutions}/profiles/*.cpp; do
        expect "${source%.cpp}.md" "source $(sha256sum <"$source" | cut -c1-12) "
        expect "${source%.cpp}.md" '^Compiled for gfx942 .*not run\.$'
    done
    expect_not <(cat exercises/profiles/*.{md,cpp}) '[Cc]oalesc|[Dd]iverg|conten|[Ss]low|waste'
}

test_no_fixed_choice_is_right_over_half_the_time() {
    for seed in $(seq 100); do ./roofline drill 05 --seed "$seed" --json; done >"$work/draws"
    run jq -s '[.[].questions[] | .answer as $answer | .place = (.choices | index($answer))]
        | def commonest(f): (group_by(f) | map(length) | max) / length;
        [(group_by(.part)[] | commonest(.place)), (group_by(.part[-1:])[] | commonest(.answer))]' "$work/draws"
    expect_json 'length == 33 and max < 0.5'
}

test_the_key_solves_it() {
    run ./roofline drill 05 --seed 1 --count 9 < <(key_of --seed 1)
    expect_status 0; expect "$out" '^9 of 9 kernels read rightly. 1 left'; expect_not "$out" '.{101}'
    expect "$out" 'Recorded by Nsight Compute .* on an NVIDIA H'; expect "$out" '^ISA: Compiled .* not run'
    run ./roofline --json; expect_json '.steps[] | select(.name == "05") | .done | not'
    run ./roofline drill 5 < <(key_of --seed 1 | tail -n 3)
    expect "$out" '^1 of 1 kernels read rightly. Exercise 05 is solved'; [ -f "$(tail -n 1 "$out")" ]
    run ./roofline --json; expect_json '.steps[] | select(.name == "05").done'
    run ./roofline plan --days 60 --json; expect_json '[.days[].tasks[].name] | index("01") and (index("05") | not)'
    run ./roofline drill 05 --count 2 < <(yes '?'); expect "$out" '^0 of 2 kernels'
}

test_a_miss_comes_back_after_two_others() {
    run ./roofline drill 05 --topic vote < <(key_of --topic vote | sed '2s/.*/?/')
    expect "$out" '^0 of 1 kernels read rightly. 10 left'
    run ./roofline; expect "$out" '^Profiles missed last time: 1\.'
    run ./roofline drill 05 --count 3 < <(yes '?'); expect "$out" '^Kernel 3: vote'; expect_not "$out" '^Kernel [12]: vote'
}

test_stopping_keeps_a_miss_and_earns_nothing() {
    run ./roofline drill 05 --topic cool < <(key_of --topic cool | head -n 2); [ ! -e "$ROOFLINE_HOME/progress" ]
    run ./roofline drill 05 --topic cool <<<$'?\nq'; expect "$ROOFLINE_HOME/progress" '^profile-cool.right = 0$'
}

test_it_comes_after_its_lesson_in_a_plan() {
    run ./roofline plan --days 14 --json; expect_json '[.days[].tasks[].name] | index("lesson-5") < index("05")'
}

test_the_sheet_keeps_its_answers_for_the_key() {
    run ./roofline drill 05 --sheet; sed '/^## Key/,$d' "$out" >"$work/front"
    [ "$(grep -c '^Answer: ' "$work/front")" = 30 ]; expect_not "$work/front" 'times faster|Device R'; expect "$out" 'times faster'
}

test_bad_usage_and_damaged_pages_name_the_cause() {
    run ./roofline drill 05 --topic votes; expect_error 2 "no kernel 'votes': it has blend, .*, vote$"
    run ./roofline drill 05 --device mi300x; expect_error 2 'drop --device'
    run ./roofline drill 05 --count 0; expect_error 2 'count'
    mkdir -p "$work"/kit/{common,exercises,solutions}
    cp --parents -r roofline common/roofline.h exercises/profiles $solution "$work/kit"
    sed -i '/^\*\*The line.*DRAM Throughput/d' "$work/kit/$solution"
    head -n 20 exercises/profiles/vote.md >"$work/kit/exercises/profiles/vote.md"
    rm "$work/kit/exercises/profiles/fade.md"
    run "$work/kit/roofline" drill 05 --topic blend; expect_error 1 'solution.md lacks a part'
    run "$work/kit/roofline" drill 05 --topic vote --json; expect_error 1 'vote.md lacks a part'
    run "$work/kit/roofline" drill 05 --topic fade; expect_error 1 'fade.md'
}

run_tests
