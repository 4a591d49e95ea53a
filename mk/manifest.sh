#!/bin/sh
# Writes the hashes of the judge's sources, and of each problem's: see judge/manifest.h.
set -eu
export LC_ALL=C

hash_files() {
    if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

hash_files judge/*.[ch] judge/runner/*.[ch] judge/runner/*.cpp common/operators.c common/half.h \
    explain/findings.c cpu/emulator/*.c >judge/judge.sha256
for description in judge/problems/*.c; do
    name=$(basename "$description" .c | tr _ -)
    hash_files "$description" exercises/track/*/"$name"/*.cpp solutions/track/*/"$name"/*.cpp \
        >"${description%.c}.sha256"
    # The headers that solutions share, for those that use one.
    if grep -q '^#include "\.\./' solutions/track/*/"$name"/solution.cpp; then
        hash_files solutions/track/*/*.h >>"${description%.c}.sha256"
    fi
done
