#!/usr/bin/env bash
# Usage: record.sh FOLDER [STEP...]. Makes exercise 5's pages again, with its work in FOLDER.
# The steps may run on different machines, with FOLDER carried along:
#   join      makes one program of all the kernels and their fixes, as programs.cpp
#   profile   runs every program under Nsight Compute; needs an NVIDIA GPU, nvcc and ncu
#   isa       compiles them for gfx942; needs hipcc, and no GPU
#   pages     writes NAME.md beside each NAME.cpp; needs ncu and Python, and no GPU
set -euo pipefail
export LC_ALL=C
folder=$1
steps=("${@:2}")
[ $# -gt 1 ] || steps=(join profile isa pages)

SECTIONS=(SpeedOfLight LaunchStats Occupancy WarpStateStats SourceCounters)
METRICS=(
    l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_{ld,st}.ratio
    l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum
    smsp__inst_executed_op_{shared_ld,global_ld,global_red,local_ld}.sum
    smsp__inst_executed_pipe_fp64.sum smsp__inst_executed.sum dram__bytes.sum
    sm__inst_executed_pipe_{fma,xu}.avg.pct_of_peak_sustained_active
)

need() {
    for tool; do
        command -v "$tool" >/dev/null || { echo "record.sh: the step '$step' needs $tool" >&2; exit 1; }
    done
}

# One program that runs them all, since the profiler is slow to attach to each.
join_programs() {
    local programs=({exercises,solutions}/profiles/*.cpp) kit
    kit=$(realpath --relative-to="$folder" .)
    printf '%s\n' "${programs[@]}" >"$folder/programs.txt"
    {
        echo "#include \"$kit/exercises/profiles/arrays.h\""
        for i in "${!programs[@]}"; do printf 'namespace p%d {\n#include "%s" // NOLINT(bugprone-suspicious-include)\n}\n' "$i" "$kit/${programs[i]}"; done
        echo "int main() { $(printf 'p%d::main(); ' "${!programs[@]}")}"
    } >"$folder/programs.cpp"
}

profile() {
    need nvcc ncu
    nvcc -x cu -std=c++17 -O3 -arch=sm_90 -DGPU_ARCH_ID=90 -Icuda "$folder/programs.cpp" -o "$folder/programs"
    nvcc --version >"$folder/nvcc.txt"
    ncu --version >"$folder/ncu.txt"
    ncu --clock-control none --apply-rules no "${SECTIONS[@]/#/--section=}" --metrics "$(IFS=,; echo "${METRICS[*]}")" \
        --force-overwrite --export "$folder/programs" "$folder/programs" >"$folder/output.txt"
}

isa() {
    need hipcc
    hipcc --version >"$folder/hipcc.txt"
    hipcc -std=c++17 -O3 --offload-arch=gfx942 -DGPU_ARCH_ID=0x942 -Ihip -Wno-unused-command-line-argument \
        --cuda-device-only -S "$folder/programs.cpp" -o "$folder/programs.isa"
}

pages() {
    need ncu python3
    python3 tests/recording/write_pages.py "$folder"
}

mkdir -p "$folder"
for step in "${steps[@]}"; do
    case $step in
    join) join_programs ;;
    profile) profile ;;
    isa) isa ;;
    pages) pages ;;
    *) echo "record.sh: there is no step '$step': give join, profile, isa or pages" >&2; exit 2 ;;
    esac
done
