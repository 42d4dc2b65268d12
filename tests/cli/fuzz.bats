#!/usr/bin/env bats
# Replays the fuzzers' text seeds, and each input with which `make fuzz` has found a fault.
# shellcheck disable=SC2154 # common.bash sets these variables

load common

setup_file() {
    "$ROOT/tests/fuzz/sow" "$BATS_FILE_TMPDIR" named
}

replay() {
    cd "$BATS_FILE_TMPDIR/named" || return
    shopt -s nullglob
    run -0 "$BUILD/tests/fuzz/read_$1" ./*.vq "$ROOT"/tests/fuzz/{seeds,finds}/"$1"/*
}

@test "no sculpt that the fuzzer has met breaks its reader" {
    replay sculpt
}

@test "nor any scene" {
    replay scene
}

@test "nor any stream" {
    replay stream
}

@test "nor any PLY" {
    replay ply
}

@test "nor any OBJ or STL" {
    replay mesh
}

@test "nor any text cloud" {
    replay text
}
