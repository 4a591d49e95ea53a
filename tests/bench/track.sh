# shellcheck shell=bash disable=SC2154
# The slow rounds' targets on an H100 or H200, as the judge itself times them. Sourced by run.sh.
# Its parts are the rounds, by their names, and `first`, for a first check.

[ -d "$ROOFLINE_HOME/ceilings" ] || cuda/measure_ceilings.exe >/dev/null 2>&1
card=$(./roofline devices --json | jq -r '.devices[0].device.name')

# ten_checks NAME FILE: one JSON result a line, each with the seconds that it took.
ten_checks() {
    local TIMEFORMAT=%R took
    for _ in {1..10}; do
        rm -rf "$ROOFLINE_CACHE"
        took=$({ time ./roofline check "$1" --file "$2" --json >"$scratch/result" 2>/dev/null || true; } 2>&1)
        jq -c ".seconds = $took" "$scratch/result"
    done
}

# of KIND NAME FILTER: over its ten results.
of() { jq -s "$3" "$out/$2-$1.json"; }
middle() { of "$1" "$2" "map(.$3) | sort | .[5]"; }

beside_cublas() {
    ROOFLINE_GPU_FLAGS=-lcublas ten_checks square-matmul tests/bench/cublas_matmul.cpp >"$out/square-matmul-cublas.json"
    for rung in solutions/track/*/square-matmul/[0-9]*.cpp; do
        printf '%-44s %11.7g\n' "square-matmul, ${rung##*/}, ms" \
            "$(./roofline check square-matmul --file "$rung" --json 2>/dev/null | jq .ms)"
    done
    target "square-matmul, cuBLAS's ms : ours" "$(middle cublas square-matmul ms)" \
        "$(middle solution square-matmul ms)" '>=' 0.8
}

for name in column-scale tiled-transpose row-sum small-histogram segment-reverse frame-median sgd-step \
    srgb-to-linear square-matmul; do
    wanted $name || continue
    echo
    ./roofline calibrate $name 2>/dev/null | tee "$out/$name-calibration.txt"
    ten_checks $name exercises/track/*/$name/starter.cpp >"$out/$name-starter.json"
    ten_checks $name solutions/track/*/$name/solution.cpp >"$out/$name-solution.json"
    heading "$name, on $card"
    if [ $name = square-matmul ]; then
        beside_cublas
    else
        case $card:$name in
        *H200* | *:frame-median | *:sgd-step | *:srgb-to-linear) goal=0.85 ;;
        *) goal=0.9 ;;
        esac
        target "$name, % of its roof" "$(middle solution $name percent_of_roof)" 100 '>=' $goal
    fi
    target "$name, checks with the right verdict" $(($(of starter $name 'map(select(.outcome == "too_slow")) | length') +
        $(of solution $name 'map(select(.at_the_roof)) | length'))) 20 '>=' 1
    target "$name, slowest check, s" "$(cat "$out/$name"-{starter,solution}.json | jq -s 'map(.seconds) | max')" 10 '<=' 1
done

if wanted first; then
    heading "a first check, on $card"
    target "first check: measures and calibrates, s" \
        "$(ROOFLINE_HOME=$scratch/unused seconds ./roofline check square-matmul --file solutions/track/*/square-matmul/solution.cpp)" 10 '<=' 1
fi
