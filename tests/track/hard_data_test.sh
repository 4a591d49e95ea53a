# shellcheck shell=bash disable=SC2154
# Mistakes made in our own solutions, which only a data set shows. The models beside this file
# cover every problem; these show that the data reaches a kernel, and its name the verdict.
source tests/lib.sh
export NVCC='' HIPCC=''

# fails_on NAME DATA SED_SCRIPT
fails_on() {
    ./roofline solution "$1" --json | jq -r .code >"$work/whole.cpp"
    sed "$3" "$work/whole.cpp" >"$work/edited.cpp"
    ! cmp -s "$work/whole.cpp" "$work/edited.cpp" || fail "the edit changes nothing: $3"
    run ./roofline check "$1" --file "$work/edited.cpp" --emulate
    expect_status 1
    expect "$out" "^failed at +: .* \($2\)"
}

test_a_copy_by_addition_fails() {
    fails_on matrix-transpose '-0, subnormals and infinities' 's/= tile\[x\]\[y\]/= 0 + tile[x][y]/'
}

test_a_maximum_that_starts_at_zero_fails() {
    fails_on softmax 'very negative logits' 's/largest = -INFINITY/largest = 0/'
    fails_on softmax-attention 'very negative scores' 's/NO_SCORE (-1e30f)/NO_SCORE 0/'
}

test_a_variance_that_cancels_fails() {
    fails_on batch-normalization 'a mean far larger than the spread' \
        's/first = x.load(0, col, false)/first = {}/; s/first = x.data\[summed\]/first = 0/
        s/x.load(top + i \* DOWN, col, false)/top + i * DOWN < x.rows ? & : four{}/'
}

test_a_negative_total_that_spills_into_its_flag_fails() {
    fails_on prefix-sum 'large negative values' 's/(unsigned)total/total/'
}

run_tests
