# shellcheck shell=bash disable=SC2154
# Installs from a tarball and from a clone, deletes the sources, and uses what was installed.
source tests/lib.sh
source tests/doc_examples.sh
export GPU_ARCH=cpu
unset ROOFLINE_HASHES ROOFLINE_CACHE
top=$PWD
prefix="$TMPDIR/my prefix"

# The tree as it is now, as a repository, so that uncommitted changes are tested too.
make_repository() {
    [ ! -d "$TMPDIR/repository" ] || return 0
    copy_sources "$TMPDIR/repository"; cp .gitignore "$TMPDIR/repository"
    git -C "$TMPDIR/repository" init -q; git -C "$TMPDIR/repository" add -A
    git -C "$TMPDIR/repository" -c user.name=test -c user.email=test@example.invalid commit -qm sources
}

# use PREFIX: from a folder of no importance, with no variable that helps.
use() {
    export PATH="$1/bin:$PATH"
    unset ROOFLINE_WORK
    mkdir "$work/elsewhere" && cd "$work/elsewhere" || return
    run roofline measure --quick; expect_measured; expect "$out" '^next: roofline$'
    cp "$top/tests/kernels/votes.cpp" .; run roofline explain votes.cpp; expect_status 0
    run roofline drill --seed 1 --count 1 <<<'?'; expect "$out" '^0 of 1 right'
    run roofline drill 01; [ -f "$(sed -n '1s/Work through \(.*\) first./\1/p' "$out")" ]
    run roofline lesson 1; expect_status 0
    run roofline drill --concepts --sheet; expect_status 0
    run roofline drill 05 --sheet; expect_status 0
    run roofline solution gemm --rung 7; expect "$out" wgmma
    run roofline doctor; expect_status 0
    run roofline start row-sum; expect_status 0
    run roofline check; expect_status 1
    roofline solution row-sum --json | jq -r .code >"$ROOFLINE_HOME/work/row-sum.cpp"
    run roofline check --json; expect_json '.passed and .recorded'
    roofline vliw solution lookup --json | jq -r .code >"$ROOFLINE_HOME/work/vliw-lookup.c"
    run roofline vliw check lookup --json; expect_json '.passed and .recorded'
    run roofline report --device h100-sxm-measured; expect roofline-report.html 'row-sum</td><td>solved'
}

test_1_from_the_tarball() {
    needs git
    make_repository
    make -C "$TMPDIR/repository" dist
    tar -xf "$TMPDIR"/repository/roofline-*.tar.gz -C "$work"
    make -C "$work"/roofline-* -j"$(nproc)" install PREFIX="$prefix"
    # Packing again, with no git and after a build, gives the same files.
    make -C "$work"/roofline-* dist
    files() { tar -tf "$1" | grep -v '/$' | sort; }
    diff <(files "$TMPDIR"/repository/roofline-*.tar.gz) <(files "$work"/roofline-*/roofline-*.tar.gz)
    rm -rf "$work"/roofline-*
    use "$prefix"
}

test_2_the_library_is_found_by_pkg_config() {
    needs pkg-config
    example docs/library.md c >"$work/saxpy.c"
    run "$prefix/bin/roofline" measure --quick; expect_measured
    eval "cc -O2 '$work/saxpy.c' $(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs roofline) -o '$work/saxpy'"
    run "$work/saxpy"; expect "$out" '^verdict +: memory-bound'
}

test_3_the_man_page_has_every_command_and_option() {
    needs groff
    run groff -man -Tascii -ww -P-cbou -rHY=0 "$prefix/share/man/man1/roofline.1"
    [ ! -s "$err" ]
    for command in $("$prefix/bin/roofline" --json | jq -r '.commands[]'); do
        expect "$out" "^ +$command\b"
        for option in $("$prefix/bin/roofline" "$command" --help | grep -oE -- '--[a-z][a-z_-]+' | sort -u); do expect "$out" "$option\b"; done
    done
}

test_4_completion() {
    # shellcheck source=src/cli/completion.bash
    source "$prefix/share/bash-completion/completions/roofline"
    completes() {
        COMP_WORDS=(roofline "${@:2}") COMP_CWORD=$(($# - 1))
        _roofline "$prefix/bin/roofline" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        [ "${COMPREPLY[*]}" = "$1" ] || fail "${*:2} gives '${COMPREPLY[*]}'"
    }
    completes 'place plot plan' pl
    completes 'row-sum' check ro
    completes '--topic --topics' drill --to
    completes 'kv-cache' drill --topic k
    completes 'streams serving' drill --concepts --topic s
    completes '0 1 2 3 4 5 6' lesson ''
    completes 'mi300a mi300x' place --device mi30
    completes 'gemm gemv' place --op ge
    completes 'score start solution' vliw s
    completes '' place my
}

test_5_from_a_git_url_through_destdir_and_uninstalled() {
    needs git
    make_repository
    git clone -q "file://$TMPDIR/repository" "$work/clone"
    make -C "$work/clone" -j"$(nproc)" install DESTDIR="$work/stage" PREFIX="$work/final"
    [ ! -e "$work/final" ]
    expect "$work/stage$work/final/lib/pkgconfig/roofline.pc" "^prefix=$work/final$"
    mv "$work/stage$work/final" "$work/final"
    echo '// edited' >>"$work/clone/src/judge/problems/row_sum.c"
    make -C "$work/clone" install PREFIX="$work/edited"
    rm -rf "$work/clone"
    run "$work/edited/bin/roofline" doctor; expect "$out" '^broken +kit +src/judge/problems/row_sum.c was changed'
    (use "$work/final")
    touch "$work/final/bin/someone-elses"
    make -C "$TMPDIR/repository" uninstall PREFIX="$work/final"
    [ "$(find "$work/final" ! -type d)" = "$work/final/bin/someone-elses" ]
    [ -f "$ROOFLINE_HOME/work/row-sum.cpp" ]
}

run_tests
