# shellcheck shell=bash
# Which rows run, and how their figures are printed.

patterns=() status=0 matched=0

is_wanted() {
    local pattern
    for pattern in "${patterns[@]}"; do
        # shellcheck disable=SC2053 # it is a pattern
        [[ $1 == $pattern ]] && matched=1 && return
    done
    false
}

# print_line NAME WALL PROCESSOR PEAK RESULT COMMAND
print_line() {
    printf '%-24s %7s %7s %7s  %-28s %s\n' "$@"
}

print_head() {
    echo "Processor: $(sed -n 's/^model name[^:]*: //p;T;q' /proc/cpuinfo), $(nproc) cores"
    echo "Memory:    $(awk '/^MemTotal/ { printf "%.0f GB", $2 * 1024 / 1e9 }' /proc/meminfo)"
    echo "Device:    ${IMPASTO_DEVICE:-auto}, of"
    splat-render -d list | sed 's/^/           /'
    echo "Medians of $RUNS runs, or of as many as begin within $PATIENCE s."
    echo "The peak is that of a pipe's largest stage. Ratios are the other's figure over ours."
    echo
    print_line row 'wall s' 'cpu s' 'peak MB' result command
}

print_skipped() {
    printf '%-24s not run: %s\n' "$@"
}

print_failed() {
    print_line "$1" failed '' '' '' "$2"
    status=1
}

# calculate FORMAT EXPRESSIONS
calculate() {
    awk "BEGIN { printf(\"$1\", $2) }"
}

# Of numbers, one a line.
median() {
    sort -g | awk '{ line[NR] = $0 } END { print line[int((NR + 1) / 2)] }'
}

finish() {
    ((matched)) || { echo "tests/bench/run: no row matches ${patterns[*]}" >&2 && status=2; }
    exit "$status"
}
