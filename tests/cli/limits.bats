#!/usr/bin/env bats
# Every limit is in the manual, and what passes it is refused in 1 GB and a few seconds of processor
# time. The table is limits.txt.
# shellcheck disable=SC2154 # bats sets $stderr

load common
load jobs

export IMPASTO_VALIDATE=0

# many COUNT FORMAT: that many lines, by awk's printf, which is given each one's number twice.
many() {
    awk -v count="$1" -v format="$2" 'BEGIN { for (i = 1; i <= count; i++) printf format "\n", i, i + 1 }'
}

# row COUNT WORD: that many of them on a line.
row() {
    yes "$2" | head -n "$1" | paste -sd "${3:- }"
}

# ply COUNT [FACES]: a header for points of three doubles.
ply() {
    printf '%s\n' ply 'format ascii 1.0' "element vertex $1" 'property double '{x,y,z} \
        ${2:+"element face $2" 'property list uint uint vertex_indices'} end_header
}

# square SIDE: an OBJ.
square() {
    printf '%s\n' 'v 0 0 0' "v $1 0 0" "v $1 $1 0" "v 0 $1 0" 'f 1 2 3 4'
}

# Each entry of the table on one line, with a tab between its five fields.
entries() {
    sed '/^#/d; /^$/d; s/^  *//; /^\(lib\|cmd\)\//s/  *: /\t/g' "$BATS_TEST_DIRNAME/limits.txt" | paste - -
}

# all_are_refused PAGES: the entries of the pages that match, but for those that no test can afford.
all_are_refused() {
    local source page words command count=0
    export -f many row ply square
    while IFS=$'\t' read -r source page _ words command; do
        [[ $page =~ $1 && $command != '('* ]] || continue
        # AddressSanitizer aborts where C++ would throw.
        [[ $source != */assimp_import.c ]] || ! is_sanitised || continue
        run --separate-stderr capped 1000 bash -c "ulimit -t 20; $command -o old" </dev/null
        if [[ $status != [12] || ${#stderr_lines[@]} != 1 || $stderr != *"$words"* || $stderr != *\ limit* ]]; then
            echo "$command: wanted '$words'; got status $status and: $stderr"
            return 1
        fi
        untouched
        count=$((count + 1))
    done < <(entries)
    ((count > 0))
}

@test "every source file that speaks of a limit is in the table, and the manual states each" {
    entries >../entries
    for source in $(cd "$ROOT" && grep -lE '"([^"]*[^"u])?\<limits?\>[^"]*"' cmd/*.c lib/*/*.c); do
        grep -q "^$source" ../entries || { echo "limits.txt lacks $source" && false; }
    done
    while IFS=$'\t' read -r source page statement _; do
        [ -e "$ROOT/$source" ]
        [[ $(paste -sd ' ' "$ROOT/man/$page") == *"$statement"* ]] || { echo "$page lacks '$statement'" && false; }
    done <../entries
}

@test "what passes a limit of streams or of text is refused" {
    all_are_refused '^impasto(\.7|-stream|-text)'
}

@test "so is what passes one of sculpts or their meshes" {
    all_are_refused '^(impasto-sculpt|sdf-)'
}

@test "so is what passes one of scenes or pictures" {
    all_are_refused '^(impasto-(scene|effects)|splat-(bake|render|taa|blur|farm))'
}

@test "so is what passes one of scans or models" {
    all_are_refused '^splat-(convert|cluster|vq|diff|info|scene)'
}
