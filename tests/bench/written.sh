# shellcheck shell=bash disable=SC2154
# The problems to write, on an H100 or H200, each beside its peers in one process. Sourced by run.sh.
# Its parts are `checks`, which times `roofline check` on each, and `peers`.

grep -qs atomics_per_ns "$ROOFLINE_HOME"/ceilings/* || cuda/measure_ceilings.exe --micro >/dev/null 2>&1
card=$(./roofline devices --json | jq -r '.devices[0].device.name')

if wanted checks; then
    heading "checks of the problems to write, on $card"
    for name in $(./roofline list --json | jq -r '.modules[].problems[] | select(.type == "write").name'); do
        took=$(seconds ./roofline check "$name" --file solutions/track/*/"$name"/solution.cpp)
        echo "$took $name"
    done | sort -g >"$out/check-seconds.txt"
    read -r slowest_s slowest < <(tail -n 1 "$out/check-seconds.txt")
    target "slowest check, s: $slowest" "$slowest_s" 10 '<=' 1
fi

wanted peers || return 0
if ! python3 -c 'import torch' 2>/dev/null; then
    skip "the problems to write need PyTorch"
    return
fi
python3 -B tests/bench/beside_torch.py --time >"$out/written.json"
./roofline devices --json | jq '.devices[0]' >"$out/roofs.json"
./roofline list --json >"$out/list.json"

# figure NAME FILTER: from its line of results.
figure() { jq --arg name "$1" "select(.name == \$name) | $2" "$out/written.json"; }

floor_ms() {
    jq --arg name "$1" --slurpfile roofs "$out/roofs.json" '.modules[].problems[] | select(.name == $name).cost |
        [.flops / $roofs[0].compute_gflops[.precision], .bytes / $roofs[0].bandwidth_gbs[.traffic]] | max / 1e6' "$out/list.json"
}

ms_if_right() { figure "$1" "select((.error.$2 // 1) <= .allowed).ms.$2"; }
peer_ms() { figure "$1" '[.ms | del(.ours, .top, .unfused)[]] | min'; }

case $card in *H200*) streaming=0.85 harder=- ;; *) streaming=0.9 harder=0.85 ;; esac
heading "the problems to write, on $card: the other's ms, then ours"
# A name, and the least share of its roof, of its fastest peer's speed and of an unfused version's.
while read -r name of_roof of_peer of_unfused; do
    ours=$(ms_if_right "$name" ours)
    target "$name, floor" "$(floor_ms "$name")" "$ours" '>=' "$of_roof"
    target "  its fastest peer" "$(peer_ms "$name")" "$ours" '>=' "$of_peer"
    [ -z "$of_unfused" ] || target "  unfused" "$(figure "$name" .ms.unfused)" "$ours" '>=' "$of_unfused"
done <<END
vector-addition $streaming 0.95
matrix-copy $streaming 0.95
matrix-transpose $streaming 0.95
interleave-arrays $streaming 0.95
1d-convolution $streaming 0.9
2d-convolution $harder 0.9
gaussian-blur $streaming 0.9
2d-jacobi-stencil $streaming 0.95
reduction $streaming 0.95
dot-product $streaming 0.95
softmax $streaming 0.9
prefix-sum $harder 0.9
histogramming $streaming 0.9
scatter-add - 0.9
cross-entropy $harder 1
stream-compaction $harder 1
rms-normalization $streaming 0.95
layer-normalization $streaming 0.95
fused-residual-add-and-rms-norm $streaming 0.95
batch-normalization $harder 0.9
layer-norm-backward $harder 1
matrix-multiplication - 0.95
gemm - 0.5
batched-matrix-multiplication - 0.95
fp16-batched-matrix-multiplication - 0.5
grouped-gemm - 0.9
softmax-attention - 0.5 3
causal-self-attention - 0.5 3
grouped-query-attention - 0.5 3
paged-kv-cache-attention $streaming -
split-kv-attention-reduction $streaming 0.95
fused-qkv-rope-kv-cache - 0.5
int4-gemv $harder 1
top-k $harder 1
END
atomics_ms=$(jq --slurpfile roofs "$out/roofs.json" '.modules[].problems[] | select(.name == "scatter-add") |
    .timed_at.n / $roofs[0].micro.l2_scattered_atomics_per_ns / 1e6' "$out/list.json")
target "scatter-add, at the rate of atomics" "$atomics_ms" "$(ms_if_right scatter-add ours)" '>=' 0.85

heading "Hopper's top rungs: the fastest peer's ms, then ours"
for goal in gemm:0.95 fp16-batched-matrix-multiplication:0.95 fused-qkv-rope-kv-cache:0.9 \
    {softmax,causal-self,grouped-query}-attention:0.9; do
    target "${goal%:*}" "$(peer_ms "${goal%:*}")" "$(ms_if_right "${goal%:*}" top)" '>=' "${goal#*:}"
done
