# shellcheck shell=bash disable=SC2154
# The GPU's targets, for an H100 or H200. Sourced by run.sh. Our figure is the median of five runs.

quick_s=$(seconds cuda/measure_ceilings.exe --quick)
tests/bench/gpu_peers.exe >"$out/peers.txt"
for run in 1 2 3 4 5; do
    seconds cuda/measure_ceilings.exe --out "$out/gpu-$run.ceilings"
done >"$scratch/seconds"
runs=("$out"/gpu-?.ceilings)
solutions/03_place_your_kernel.exe >"$out/exercise3.txt"

ours() { value "$1" "${runs[@]}" | median; }
peer() { value "$1" "$out/peers.txt"; }
share_of_roof() { awk -v kernel="$1" '$1 == kernel && NF > 8 { print $8 + 0 }' "$out/exercise3.txt"; }

peak_memory_mib() {
    cuda/measure_ceilings.exe --quick >/dev/null 2>&1 &
    while kill -0 $! 2>/dev/null; do
        nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits
    done | sort -g | tail -n 1
    wait $!
}

card=$(sed -n 's/^name = //p' "${runs[0]}")
heading "$card"
target "copy, GB/s : cudaMemcpy" "$(ours copy_gbs)" "$(peer memcpy_copy)" '>=' 0.995
target "read, GB/s : clock x bus width" "$(ours read_gbs)" "$(peer limit_memory)" '>=' 0.94
target "write, GB/s : clock x bus width" "$(ours write_gbs)" "$(peer limit_memory)" '>=' 0.95
target "shared, GB/s : 128 B a clock an SM" "$(ours shared_gbs)" "$(peer limit_shared)" '>=' 0.97
for roof in fp32 fp64 fp16; do
    target "$roof, GFLOP/s : units x clock" "$(ours ${roof}_gflops)" "$(peer limit_$roof)" '>=' 0.98
done
# With the FLOPs that an SM's tensor cores can issue in a cycle.
for limit in fp64:256 tf32:2048 fp16:4096 bf16:4096 fp8:8192; do
    roof=${limit%:*}_matrix
    target "$roof, FLOPs a cycle an SM : limit" "$(peer "issued_$roof")" "${limit#*:}" '>=' 0.99
    target "$roof, GFLOP/s : cuBLAS 8192^3" "$(ours "${roof}_gflops")" "$(peer "cublas_$roof")" '>=' 1
done
for key in copy_gbs read_gbs write_gbs triad_gbs fp32_gflops fp64_gflops fp16_gflops; do
    target "${key%_*}, highest of five runs : lowest" "$(value $key "${runs[@]}" | sort -g | tail -n 1)" \
        "$(value $key "${runs[@]}" | sort -g | head -n 1)" '<=' 1.01
done
target "slowest whole run, s" "$(sort -g "$scratch/seconds" | tail -n 1)" 5 '<=' 1
target "--quick, s" "$quick_s" 3 '<=' 1
target "GPU memory in use, MiB" "$(peak_memory_mib)" 12288 '<=' 1
case $card in *H200*) goals=(0.82 0.80) ;; *) goals=(0.88 0.90) ;; esac
target "exercise 3, sum_reduce, % of its roof" "$(share_of_roof sum_reduce)" 100 '>=' "${goals[0]}"
target "exercise 3, fma_heavy, % of its roof" "$(share_of_roof fma_heavy)" 100 '>=' "${goals[1]}"
