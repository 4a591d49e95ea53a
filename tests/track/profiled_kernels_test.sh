# shellcheck shell=bash disable=SC2154
# `explain` finds in exercise 5's kernels what the card's profile shows. The PTX engine takes
# the one that the source engine cannot judge.
source tests/lib.sh
export GPU_ARCH=cpu HIPCC=''
[ "$ROOFLINE_ENGINE" = ptx ] || export NVCC=''

# agrees KERNEL CAUSE TRUTH: the drill's answer has CAUSE in it, and TRUTH holds of the launch.
agrees() {
    run ./roofline drill 05 --topic "$1" --json; expect_json ".questions[0].answer | contains(\"$2\")"
    run ./roofline explain "exercises/profiles/$1.cpp" -D LOG2_N="${size:-20}" --device h200-sxm-measured --json
    expect_status 0; expect_json ".kernels | length == 1 and (.[0] | $3)"
}

finds() { agrees "$1" "$2" ".findings[0].kind | startswith(\"$3\")"; }

test_explain_names_the_same_cause() {
    if [ "$ROOFLINE_ENGINE" = ptx ]; then
        finds vote 'local memory' local_memory
        return
    fi
    finds cool double double_precision
    finds fade divergence warp_divergence
    finds halve uncoalesced uncoalesced
    finds mirror occupancy low_occupancy
    finds product tiling missing_tiling
    finds tally atomic atomic_contention
    finds transpose 'bank conflicts' bank_conflicts
    agrees series 'compute roof' '.findings == [] and .bound_by == "issue"'
    size=23 agrees blend 'memory roof' '.findings == [] and .bound_by == "dram"'
}

run_tests
