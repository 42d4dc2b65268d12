#!/usr/bin/env bats
# The examples build, by their own Makefile, at a size that is quick.

load common
load pictures

build() {
    MAKEFLAGS='' make -s -j2 -f "$ROOT/examples/Makefile" OUT=out EVAL='-r 48' RENDER='-s 64x36 -n 1 --history 0' \
        BAKE="-e 'probes size=20,10,20' -e 'set probes spacing=3'" "$@"
}

@test "every still builds, and no two are the same" {
    build stills
    [ "$(find out -name '*.png' | wc -l)" = 14 ]
    [ "$(md5sum out/*.png | cut -c 1-32 | sort -u | wc -l)" = 14 ]
    [ "$(grep -Ec '^instance (far-)?(oak|cypress) ' out/forest.scene)" = 10000 ]
    [ "$(grep -c '^lamp ' out/street.scene)" -ge 64 ]
    build -q stills
}

@test "the films build, with all their frames" {
    build out/wave.y4m
    [ "$(grep -ac 'FRAME$' out/wave.y4m)" = 24 ]
    # Packing checks each frame's cameras and lights, so only the ends and the cut of one are drawn.
    build out/worlds.pack out/film.y4m RENDER='-s 32x18 -n 1 --history 0 --frames 1,41,72'
    [ "$(grep -ac 'FRAME$' out/film.y4m)" = 3 ]
    [ "$(fact frames out/film.pack)" = 72 ]
    [ "$(fact frames out/worlds.pack)" = 240 ]
}

@test "the fox's arm waves, and comes back" {
    for frame in 1 7 25; do
        printf 'include file=%s\nframes 1-25\n' "\"$ROOT/examples/wave.sdf\"" \
            | sdf-eval --voxel 0.02 --frames "$frame" | splat-convert -o "$frame.csv"
    done
    cmp 1.csv 25.csv
    run ! cmp -s 1.csv 7.csv
}

@test "the knob is 16 mm tall" {
    sdf-eval --voxel 0.4 "$ROOT/examples/knob.sdf" | splat-convert -o knob.csv
    near "$(awk -F, 'NR > 1 && $2 > most { most = $2 } END { print most }' knob.csv)" 16 0.1
}
