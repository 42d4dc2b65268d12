# shellcheck shell=bash
# The kinds of row that need a GPU.
# shellcheck disable=SC2154 # timing.bash sets the arrays of figures

# As is_wanted, but where there is no GPU it says so and fails.
is_wanted_on_gpu() {
    is_wanted "$1" || return
    make-sculpt clay 1 | sdf-eval -r 8 -d gpu &>/dev/null && return
    print_skipped "$1" 'it needs a GPU'
    false
}

# gpu_row NAME COMMAND [FRAMES]
gpu_row() {
    ! is_wanted_on_gpu "$1" || row "$@"
}

# choice_row NAME COMMAND: with each device, and with the tool left to choose.
choice_row() {
    local i best devices=(cpu gpu auto) commands
    commands=("${devices[@]/#/IMPASTO_DEVICE=}")
    commands=("${commands[@]/#/export }")
    is_wanted_on_gpu "$1" && measure "$1" "${commands[@]/%/; $2}" || return 0
    best=$(calculate %g "${wall[0]} < ${wall[1]} ? ${wall[0]} : ${wall[1]}")
    for i in "${!devices[@]}"; do
        print_measured "$1" "$i" \
            "$(calculate "${devices[i]}: %.2f of the better" "${wall[i]} / $best")" "$2"
    done
}

# Turns each line of --stats into an awk expression's value. That may use count["NAME"], and
# ms("PATTERN"), which is the device's time in the passes whose names match.
evaluate_stats() {
    awk -F '[{,] ?"' '
    function ms(pattern,    name, sum) {
        for (name in time)
            if (name ~ pattern && name !~ /^(total|start_vulkan|compile|read)$/)
                sum += time[name]
        return sum
    }
    /^{"tool"/ {
        is_time = 0
        for (i = 2; i <= NF; i++) {
            split($i, pair, "\": ")
            if (pair[1] == "ms") is_time = 1
            else if (is_time) time[pair[1]] = pair[2] + 0
            else count[pair[1]] = pair[2] + 0
        }
        printf "%.2f\n", '"$1"'
    }'
}

# device_row NAME COMMAND EXPRESSION UNIT: the median of a figure from one tool's --stats.
device_row() {
    local i
    is_wanted_on_gpu "$1" || return 0
    : >stats
    for ((i = 0; i < RUNS; i++)); do
        make_inputs "$2" && bash -c "$2 --stats" >/dev/null 2>>stats && continue
        tail -n 1 stats >&2
        print_failed "$1" "$2"
        return
    done
    print_line "$1" '' '' '' \
        "$(evaluate_stats "$3" <stats | median) $4" "$2 --stats"
}
