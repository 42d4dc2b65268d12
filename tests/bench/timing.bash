# shellcheck shell=bash
# The kinds of row that time whole processes. A COMMAND is a pipeline, whose output is thrown away.
# Any word of it that begins with `in/` is an input, which is made first and not timed.

wall=() processor=() peak=()

# Has the driver compile the usual shaders, which would count against a row that runs only once.
warm_up() {
    local emit
    [[ -e warm ]] && return
    for emit in '| splat-cluster | splat-vq' '--emit bricks'; do
        stopwatch 1 0 "make-sculpt clay 9 | sdf-eval -r 20 $emit |
            splat-render -s 96x54 --turntable 2 -e 'sun' -e 'sky' -e 'lamp at=0,2,0' \
                -e 'instance bare at=1,0,0 looseness=0.5' | splat-taa --bloom" >warm || return
    done
}

# A scene may need shaders of its own, so each COMMAND that begins with the renderer is first run small.
rehearse() {
    local command
    for command; do
        [[ $command != splat-render* || $command == *' -s '* ]] ||
            stopwatch 1 0 "${command/splat-render/splat-render -s 96x54 --history 1}" >/dev/null || return
    done
}

# measure NAME COMMAND...: runs them by turns, and leaves the figures of each in the arrays.
measure() {
    local figures i=0
    if ! make_inputs "${@:2}" || { [[ $* == *splat-render* ]] && ! warm_up; } || ! rehearse "${@:2}" ||
        ! figures=$(stopwatch "$RUNS" "$PATIENCE" "${@:2}"); then
        print_failed "$1" "$2"
        return 1
    fi
    while read -r "wall[i]" "processor[i]" "peak[i]"; do
        ((++i))
    done <<<"$figures"
}

# print_measured NAME INDEX RESULT COMMAND
print_measured() {
    print_line "$1" "${wall[$2]}" "${processor[$2]}" "${peak[$2]}" "$3" "$4"
}

# row NAME COMMAND [FRAMES]
row() {
    is_wanted "$1" && measure "$1" "$2" || return 0
    print_measured "$1" 0 "${3:+$(calculate '%.1f frames/s' "$3 / ${wall[0]}")}" "$2"
}

# share_row NAME WHOLE BARE COMMAND...: what each adds to BARE's time, as a share of WHOLE's.
share_row() {
    local i commands=("${@:2}")
    is_wanted "$1" && measure "$@" || return 0
    print_measured "$1" 0 whole "$2"
    print_measured "$1" 1 bare "$3"
    for ((i = 2; i < ${#commands[@]}; i++)); do
        print_measured "$1" "$i" \
            "$(calculate 'adds %.2f of the whole' "(${wall[i]} - ${wall[1]}) / ${wall[0]}")" "${commands[i]}"
    done
}

# threads_row NAME COMMAND: with -j 1, 2 and 16.
threads_row() {
    local i counts=(1 2 16)
    is_wanted "$1" && measure "$1" "${counts[@]/#/$2 -j }" || return 0
    for i in "${!counts[@]}"; do
        print_measured "$1" "$i" "$(calculate '%.2f times as fast' "${wall[0]} / ${wall[i]}")" \
            "$2 -j ${counts[i]}"
    done
}
