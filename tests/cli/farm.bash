# What the tests of splat-farm share: a film, a folder with an awkward name, and stand-ins.
# shellcheck disable=SC2016,SC2034,SC2154 # scripts in quotes; variables of bats and of the tests

export IMPASTO_DEVICE=cpu IMPASTO_VALIDATE=0
SMALL=(-s 32x24 -n 1 --history 1)
ODD=$'-it\'s "a" $(touch hit) `x`;{} {=1=} %j\\*\xe9'

# Leaves ../film.pack, of 12 frames; and a copy of the script in ../bin, where it looks for tools first.
setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    if [[ ! -e $BATS_FILE_TMPDIR/ball.vq ]]; then
        sdf-eval -r 12 <<<"$BALL" | splat-cluster | splat-vq -o "$BATS_FILE_TMPDIR/ball.vq"
    fi
    mkdir work bin
    cp "$BUILD/bin/splat-farm" bin
    export PATH=$PWD/bin:$PATH TOP=$PWD REAL=$BUILD/bin PARALLEL_HOME=$BATS_FILE_TMPDIR/parallel
    cd work && pack 1-12
}

teardown() {
    touch "$TOP/released"
}

# pack RANGE [KEY=VALUE]
pack() {
    printf '%s\n' "model ball file=\"$BATS_FILE_TMPDIR/ball.vq\"" "frames $1" \
        "instance ball rotate@1=0,0,0 rotate@25=0,360,0 ${2-}" | splat-scene -o ../film.pack
}

farm() {
    splat-farm "${SMALL[@]}" "$@" ../film.pack
}

# start OPTION...: a run in the background, which signals reach as they would from a terminal.
start() {
    env --default-signal splat-farm "${SMALL[@]}" "$@" ../film.pack 2>../said 3>&- &
    started=$!
}

# ends STATUS: the run in the background does.
ends() {
    local status=0
    wait "$started" || status=$?
    ((status == $1)) || { echo "wanted status $1; got $status and: $(<../said)" && false; }
}

# is_the_film FILE...: those are the frames of a single run, and no others.
is_the_film() {
    splat-render "${SMALL[@]}" ../film.pack | splat-taa | cmp - <(cat -- "$@")
}

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/usr/bin/env bash\n%s\n' "$2" >"../bin/$1"
    chmod +x "../bin/$1"
}

# hold LIST: the task with those frames stops two thirds through its stream, until ../released
# exists. ../held then has its renderer's process number, and its number in the array.
hold() {
    stand_in splat-render '[[ $* == *"--frames '"$1"' scene" && ! -e $TOP/held ]] || exec "$REAL/splat-render" "$@"
        "$REAL/splat-render" "$@" >"$TOP/stream"
        part=$(($(wc -c <"$TOP/stream") * 2 / 3))
        head -c $part "$TOP/stream"
        echo $$ "${SLURM_ARRAY_JOB_ID-}_${SLURM_ARRAY_TASK_ID-}" >"$TOP/held"
        until [[ -e $TOP/released || ! -d $TOP ]]; do sleep 0.1; done
        exec tail -c +$((part + 1)) "$TOP/stream"'
}

# await COMMAND...: until it succeeds, for a minute at most.
await() {
    for _ in {1..600}; do
        "$@" && return
        sleep 0.1
    done
    echo "never: $*" && false
}

renderer_has_ended() {
    [[ $(cut -d ' ' -f 3 "/proc/$(cut -d ' ' -f 1 ../held)/stat" 2>/dev/null) != [RSD] ]]
}
