# shellcheck shell=bash disable=SC2154
# The example of docs/traces.md, on a real GPU: record a step, follow the first advice, and compare.
source tests/lib.sh
source tests/doc_examples.sh

test_following_the_first_advice_makes_the_step_faster() {
    python3 -c 'import torch' || skip "needs PyTorch"
    example docs/traces.md python >"$work/step.py"
    sed -n '/^roofline measure$/,/^```/p' docs/traces.md | sed '$d' >"$work/steps"
    PATH=$PWD:$PATH run env -C "$work" bash -e steps
    expect_status 0; expect_not "$err" 'nothing explains'

    run ./roofline place "$work/eager.json.gz" --json
    expect_json '.verdict == "host-bound" and .advice[0].kind == "cuda-graphs" and .steps == 1'
    expect_json '.device.origin == "measured" and .placed_ms >= 0.9 * .linked_ms'
    # 6 FLOPs for each token and weight, of which a layer has 12 d^2, less the first input's gradient.
    expect_json '[.kernels[] | select(.name | test("^aten::(add)?mm$")).flops] | add == 8 * 128 * 256 * 256 * (6 * 2 * 12 - 2 * 3)'

    run ./roofline compare "$work/eager.json.gz" "$work/graph.json.gz" --json
    expect_status 0; expect_json '.change_percent < -25 and .by_kernel'
    expect_json '([.kernels[] | select(.before).after.ms] | add) > 0.8 * .after.kernel_ms'
}

run_tests
