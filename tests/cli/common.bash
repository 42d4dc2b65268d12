# Loaded by every .bats file: the tools on PATH, a scratch folder, and Vulkan's validation layers,
# whose reports go to standard error and fail the tool.
# shellcheck disable=SC2034,SC2154 # bats sets and reads these variables

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${IMPASTO_BUILD:-$ROOT/build}
PATH=$BUILD/bin:$BUILD/tests/aids:$PATH
export IMPASTO_VALIDATE=${IMPASTO_VALIDATE-1}

BALL='add sphere radius=1 color=#cc4422
subtract box size=1,1,1 at=0.6,0.6,0.6 blend=0.1'

setup() {
    set -o pipefail
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

# exits STATUS WORDS COMMAND...: it ends so, with one line on standard error that holds WORDS.
exits() {
    run --separate-stderr "${@:3}"
    if [[ $status != "$1" || ${#stderr_lines[@]} != 1 || $stderr != *"$2"* ]]; then
        echo "wanted status $1 and '$2'; got status $status and: $stderr"
        return 1
    fi
}

# refuses WORDS COMMAND...: a failure, as every tool reports one.
refuses() {
    exits 1 "$@"
}

# fact NAME [FILE]: one line of what splat-info says of that stream, or of standard input.
fact() {
    splat-info "${2:--}" | awk -v name="$1" '$1 == name { print $2 }'
}

# near GOT WANTED TOLERANCE: the last two are awk. GOT and WANTED may be lists, with commas.
near() {
    if [[ $1 == *,* ]]; then
        near "${1%%,*}" "${2%%,*}" "$3" && near "${1#*,}" "${2#*,}" "$3"
    else
        awk -v got="$1" "BEGIN { exit !(got ~ /^-?[0-9]/ && (got - ($2)) ^ 2 <= ($3) ^ 2) }" \
            || { echo "got $1; wanted $2 within $3" && false; }
    fi
}
