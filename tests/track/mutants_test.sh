# shellcheck shell=bash disable=SC2154
# Each solution with one barrier, wait, atomic, guard or initialisation taken out.
source tests/lib.sh
source tests/judge/in_emulator.sh

test_only_the_mutants_that_are_still_right_survive() {
    for name in $(problems slow) $(problems write); do
        ./roofline solution "$name" --json | jq -r .code >"$work/whole"
        awk -v folder="$work" -v name="$name" -f tests/track/mutate.awk "$work/whole" >"$work/own"
        [ -s "$work/own" ] || fail "$name has no mutant"
        cat "$work/own" >>"$work/mutants"
    done
    # Each must really run. One whose blocks then wait for ever has run, though the emulator cannot tell why they do.
    cut -f1 "$work/mutants" | judge_named '((.outcome | IN("compile_error", "unsupported") | not) or
        (.reason | test("waits for a later one")))' --quick --time-limit 5
    jq -r 'select(.correct).file' "$work/verdicts" >"$work/survivors"
    diff <(grep -Ff "$work/survivors" "$work/mutants" | cut -f2 | sort) <(grep '^[^#]' tests/track/surviving_mutants.txt | sort)
}

run_tests
