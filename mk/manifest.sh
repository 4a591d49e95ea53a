#!/bin/sh
# Writes the hashes of the judge's sources, each problem's, and the VLIW drill's: see judge/manifest.h.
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
hash_files vliw/*.[ch] vliw/builder/*.[ch] exercises/vliw/*/starter.c tests/unit/vliw*.[ch] \
    tests/programs/vliw*.sh tests/vliw/*.c tests/vliw/vectors/*.json >vliw/vliw.sha256
