# shellcheck shell=bash
# The kinds of row that run one of our commands by turns with other people's. A ratio is the peer's
# figure over ours, so above 1 we are ahead. The peers all use the processor, so ours do too.
# shellcheck disable=SC2154 # run sets $bench, and timing.bash the arrays of figures

# As is_wanted, but where the peers are missing it says so and fails.
is_wanted_with_peers() {
    is_wanted "$1" || return
    command -v openvdb >/dev/null && "$bench/../../.ci/packages" check peers 2>/dev/null && return
    print_skipped "$1" "it needs the peers; run '.ci/packages install peers', then 'make bench'"
    false
}

# The bytes of the model or Draco file that a command wrote with -o, for each point of its input.
describe_size() {
    local file=${1##* -o } points
    case $file in
    *.vq) points=$(splat-info "$file" | awk '$1 == "splats" { print $2 }') ;;
    *.drc) points=$(sed -n 's/^element vertex //p;T;q' "$(grep -o 'in/[^ ]*' <<<"$1")") ;;
    *) return ;;
    esac
    calculate '%.1f MB, %.2f B/point' "$(wc -c <"$file") / 1e6, $(wc -c <"$file") / $points"
}

# print_ratios NAME INDEX COMMAND
print_ratios() {
    local ratios size
    ratios=$(calculate '%.2fx time, %.1fx memory' "${wall[$2]} / ${wall[0]}, ${peak[$2]} / ${peak[0]}")
    size=$(describe_size "$3")
    (($2 > 0)) || ratios=ours
    print_measured "$1" "$2" "$ratios${size:+; $size}" "$3"
}

# versus_row NAME OURS PEER...
versus_row() {
    local i commands=("${@:2}")
    is_wanted_with_peers "$1" && IMPASTO_DEVICE=cpu measure "$@" || return 0
    for i in "${!commands[@]}"; do
        print_ratios "$1" "$i" "${commands[i]}"
    done
}

# decode_row NAME OURS DRACO: draco_decoder must write a file, so this also gives the time that it
# reports for decoding alone.
decode_row() {
    is_wanted_with_peers "$1" && measure "$1" "$2" "$3 >>decoded" || return 0
    print_ratios "$1" 0 "$2"
    print_ratios "$1" 1 "$3"
    local seconds
    seconds=$(calculate %.3f "$(sed -n 's/.*(\([0-9]*\) ms to decode.*/\1/p' decoded | median) / 1000")
    print_line "$1" "$seconds" '' '' "$(calculate '%.2fx time' "$seconds / ${wall[0]}")" 'its decoding alone'
    rm decoded
}

# sample_row NAME OURS... PEER: the cost of one more sample, from runs with few and with many for
# the word COUNT.
sample_row() {
    local i few=2 many=12 commands=("${@:2}") count=$(($# - 1)) result
    is_wanted_with_peers "$1" &&
        IMPASTO_DEVICE=cpu measure "$1" "${commands[@]/COUNT/$few}" "${commands[@]/COUNT/$many}" ||
        return 0
    for i in "${!commands[@]}"; do
        wall[i]=$(calculate %.3f "(${wall[count + i]} - ${wall[i]}) / ($many - $few)")
        processor[i]=$(calculate %.3f "(${processor[count + i]} - ${processor[i]}) / ($many - $few)")
    done
    for i in "${!commands[@]}"; do
        result="a sample; the peer $(calculate %.2fx "${wall[count - 1]} / ${wall[i]}")"
        ((i < count - 1)) || result='a frame'
        print_measured "$1" "$i" "$result" "${commands[i]}"
    done
}
