#!/usr/bin/env bash
# Usage: lint.sh [host|hip|cuda]...   (default: host)
# host: the format of every source, clang-tidy on what a host compiler builds, shellcheck, ruff and mypy,
# that no test passes over a failure, and that includes point one way.
# hip, cuda: clang-tidy on the GPU sources. These need a recent clang-tidy and the vendor's headers
# (for cuda, those of CUDA 12, under $CUDA_HOME).
set -euo pipefail
source tests/track_files.sh

sources() {
    find . -path ./build -prune -o -path './work*' -prune -o -path './.[!c]*' -prune -o -path './tests/fixtures/state-*' -prune \
        -o -type f -regex ".*\.\($1\)" -print | sort
}

# tidy FLAG...: checks the files named on stdin. The analyser gets its shallow mode's budget of
# paths for a function, as its default triples the time.
tidy() {
    xargs -P "$(nproc)" -I{} clang-tidy --quiet {} -- -Wall -Wextra -Wundef \
        -Xclang -analyzer-config -Xclang max-nodes=75000 "$@" 2>&1 |
        { grep -Ev '^[0-9]+ warnings? generated' || true; }
}

check_test_scripts() {
    local script found
    # shellcheck disable=SC2094 # both only read it
    found=$(for script in $(sources sh | grep '^./tests/'); do
        shfmt -ln bash --to-json <"$script" | jq -r --arg file "$script" -f tests/silent_failures.jq || echo "$script: not read"
    done)
    [ -z "$found" ] || { echo "$found"; exit 1; }
}

lint_host() {
    sources 'c\|h\|cpp\|cu' | xargs clang-format --dry-run --Werror
    sources c | tidy -std=c11 -D_GNU_SOURCE -fopenmp -I"${BUILD:-build}/generated" -I"${BUILD:-build}/include" -Isrc/vliw/builder
    echo src/vliw/no_jansson.c | tidy -std=c11 -DWITHOUT_JANSSON
    echo tests/fixtures/emulator_headers.cpp | tidy -std=gnu++17 -DEMU_HEADERS_ONLY -Icpu -Isrc/emulator/source/include
    echo tests/mocks/gpu.h | tidy -x c++
    { sources 'sh\|bash'; echo .ci/run; } | xargs shellcheck --external-sources
    check_test_scripts
    sources py | xargs ruff format --check
    sources py | xargs ruff check
    sources py | xargs mypy
    bash tests/include_order.sh
}

gpu_sources() {
    printf '%s\n' src/measure/*.cpp exercises/*.cpp exercises/lessons/*.cpp solutions/*.cpp src/judge/runner/*.cpp \
        tests/fixtures/failing_call.cpp tests/kernels/*.cpp
    join_track "${BUILD:-build}/joined"
    bash tests/recording/record.sh "${BUILD:-build}/recordings" join
    echo "${BUILD:-build}/recordings/programs.cpp"
}

lint_hip() {
    gpu_sources | tidy -x hip -std=c++17 --offload-arch=gfx942 --cuda-host-only -Ihip -DGPU_ARCH_ID=0x942
}

# The toolkit's headers come first, as the system may have AMD's Thrust.
lint_cuda() {
    local cuda=${CUDA_HOME:-/usr/local/cuda}
    printf '%s\n' src/measure/*.cpp tests/bench/*.cpp tests/gpu/*.cpp tests/kernels/tiles.cpp tests/{bench,kernels,counters}/*.cu \
        solutions/track/*/*/hopper/*.cu tests/ptx/hopper*.cu |
        tidy -x cuda -std=c++17 --cuda-path="$cuda" -isystem "$cuda/include" \
        --cuda-host-only --cuda-gpu-arch=sm_90 -nocudalib -Wno-unknown-cuda-version -Icuda -DGPU_ARCH_ID=90 \
        -D_CG_HAS_CLUSTER_GROUP
}

for part in "${@:-host}"; do
    "lint_$part"
    echo "lint $part: clean"
done
