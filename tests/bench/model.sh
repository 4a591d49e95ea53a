# shellcheck shell=bash disable=SC2154
# The modelled time against the cards' times in tests/answers/times.csv. Sourced by run.sh.
# Its parts are the engines, `ptx` and `source`. With BENCH_OUT it also leaves a plot for each card.
# A time of 0 is one that has not been measured yet.

# Prints PROBLEM VARIANT SET H100_MS H200_MS and the two modelled times, for each file that the engine can time.
model_each_file() {
    # shellcheck disable=SC2016
    tail -n +2 tests/answers/times.csv | awk -F , -v engine="$1" 'engine == "ptx" || !/-nv\.cpp|\.cu,/ { print $1, $2, $3 }' |
        ROOFLINE_ENGINE=$1 xargs -P "$(nproc)" -L 1 bash -c '
            name=$(basename "${0%.*}") set=known
            [[ $name == *--* ]] || name=$(basename "$(dirname "${0/\/hopper/}")")--$name
            [[ $0 != */unseen/* ]] || set=unseen
            echo "${name%--*} ${name#*--} $set $1 $2 $(tests/bench/model_times.exe "${name%--*}" "$0")"' |
        grep -v ' unseen-bottleneck$' | sort
}

# percent_of CONDITION FILE: of its rows, in awk, with `off` the factor between the two times.
percent_of() {
    awk "{ off = \$4 > \$3 ? \$4 / \$3 : \$3 / \$4 } $1 { count++ } END { print 100 * count / NR }" "$2"
}

# largest_hopper_error FILE: in percent.
largest_hopper_error() {
    sed -n 's|.*/\(.*\)/hopper/\(.*\)\.cu,.*|\1 \2|p' tests/answers/times.csv |
        awk 'NR == FNR { is_rung[$0]; next } ($1 " " $2) in is_rung { error = 100 * ($4 / $3 - 1); print error < 0 ? -error : error }' - "$1" |
        sort -g | tail -n 1
}

# hold_model FILE MEDIAN_ERROR FACTOR WITHIN SAME_VERDICT
hold_model() {
    target "  median error, %" "$(awk '{ error = 100 * ($4 / $3 - 1); print error < 0 ? -error : error }' "$1" | median)" "$2" '<=' 1
    target "  within a factor of $3, %" "$(percent_of "off <= $3" "$1")" "$4" '>=' 1
    [ "$engine" = source ] || target "  within a factor of 3, %" "$(percent_of 'off <= 3' "$1")" 100 '>=' 1
    # shellcheck disable=SC2016
    target "  the card's verdict, %" "$(percent_of '($6 >= 1) == ($7 >= 1)' "$1")" "$5" '>=' 1
    target "  passed at under half of the target" "$(awk '$6 < 0.5 && $7 >= 1' "$1" | wc -l)" 1 '<=' 0
}

for engine in ptx source; do
    wanted $engine || continue
    if [ $engine = ptx ] && ! command -v "${NVCC:-nvcc}" >/dev/null; then
        skip "the PTX engine's model (nvcc)"
        continue
    fi
    model_each_file $engine >"$scratch/modelled"
    limits=(15 1.5 90 90)
    [ $engine = ptx ] || limits=(25 2 85 85)
    for column in 0 1; do
        card=h$((column + 1))00 table=$out/model-$engine-h$((column + 1))00.txt
        awk -v card=$column '$(4 + card) > 0 { print $1, $2, $(4 + card), $(6 + card), $3 }' "$scratch/modelled" | sort -s -k 5,5r |
            tests/bench/model_times.exe --compare "${table%.txt}.svg" >"$table"
        for set in known unseen; do
            grep " $set " "$table" >"$scratch/set" || { skip "the $set files, which have no times on an ${card^}"; continue; }
            heading "the model: $engine engine, ${card^}, $(grep -c " $set " "$table") $set files"
            hold_model "$scratch/set" "${limits[@]}"
        done
        [ $engine = source ] || target "Hopper's rungs: the largest error, %" "$(largest_hopper_error "$table")" 25 '<=' 1
        target "rungs out of the card's order" "$(awk '$2 ~ /^(starter|solution|[0-9]_)/ {
            for (other in card) if (index(other, $1 " ") == 1 && (card[other] < $3) != (model[other] < $4)) wrong++
            card[$1 " " $2] = $3; model[$1 " " $2] = $4 } END { print wrong + 0 }' "$table")" 1 '<=' 0
        target "files of faults/slow that pass" "$(awk '$2 ~ /^(two-blocks|shared-no-reuse)$/ && $7 >= 1' "$table" | wc -l)" 1 '<=' 0
    done
done
