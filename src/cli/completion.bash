# shellcheck shell=bash
# Completion for roofline. The words come from the command itself, so they are never out of date.

# Prints the candidates, a line each. $1 is the program, $2 the command and $3 the word before.
_roofline_words() {
    case $3 in
    --device) "$1" devices --json | grep -o '"id":"[A-Za-z0-9._-]*"' | cut -d'"' -f4 ;;
    --topic)
        case " ${COMP_WORDS[*]} " in
        *' --concepts '*) "$1" drill --concepts --topics | cut -d' ' -f1 ;;
        *' 05 '*) "$1" drill 05 --json | grep -o '"topic":"[a-z]*"' | cut -d'"' -f4 | sort -u ;;
        *) "$1" drill --topics | cut -d' ' -f1 ;;
        esac
        ;;
    --problem) "$1" list --json | grep -o '"name":"[a-z0-9-]*","type":"write"' | cut -d'"' -f4 ;;
    --op) "$1" place --help | sed '1,/^Operators/d' | awk '{ print $1 }' ;;
    --precision) printf '%s\n' fp{16,32,64} {fp64,tf32,fp16,bf16,fp8}_matrix ;;
    --traffic) printf '%s\n' copy read write triad l2 shared ;;
    --decimal) printf '%s\n' point comma ;;
    --scenario) printf '%s\n' serving long-context matmul training-step many-gpus ;;
    --engine) printf '%s\n' source ptx ;;
    --curve) printf '%s\n' latency bandwidth in-flight atomics ;;
    --warp) printf '%s\n' 32 64 ;;
    --workload) printf '%s\n' tree-walk lookup ;;
    vliw) [[ $COMP_CWORD != 2 ]] || printf '%s\n' check score run start watch hint reset solution ;;
    -o | --out | --file | --trace | --emit | --csv | --rung | --days | --hours) ;;
    *)
        case $2 in
        drill) printf '%s\n' 01 02 05 ;;
        lesson) "$1" lesson --json | grep -o '"module":[0-9]*' | cut -d: -f2 ;;
        devices) _roofline_words "$1" "" --device ;;
        start | guess | check | watch | hint | solution | reset | calibrate | explain)
            "$1" list --json | grep -o '"name":"[a-z0-9-]*","type"' | cut -d'"' -f4
            ;;
        esac
        ;;
    esac
}

_roofline() {
    local program=${1/#\~/$HOME} word=$2 command=${COMP_WORDS[1]} candidate
    COMPREPLY=()
    while read -r candidate; do
        [[ $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
    done < <(
        exec 2>/dev/null
        if [[ $COMP_CWORD == 1 ]]; then
            "$program" --help | awk '/^  [a-z]/ { print $1 }'
            printf '%s\n' --help --version --json
        elif [[ $word == -* ]]; then
            "$program" "$command" --help | grep -oE -- '(^|[][ |])--?[a-z][a-z-]*' | tr -d '][ |' | sort -u
        else
            _roofline_words "$program" "$command" "$3"
        fi
    )
    return 0
}

complete -o default -F _roofline roofline
