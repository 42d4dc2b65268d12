#!/usr/bin/env bats
# splat-cluster and splat-vq as filters, and the benchmark that times them.

load common

GROWING='frames 1-4
add sphere radius@1=0.3 radius@4=1 color=#4080c0'

@test "every kind of sculpt keeps its splats, in full clusters of 4.5 bytes a splat" {
    for sculpt in 'clay 200' 'hard 200' 'lattice 300' 'pile 30'; do
        # shellcheck disable=SC2086 # two words
        make-sculpt $sculpt | sdf-eval --voxel 0.004 -d cpu -o points
        splat-cluster points | splat-vq -o model
        stored=$(fact stored_splats model)
        [ "$(fact splats model)" = "$(fact splats points)" ]
        ((stored >= 180 * $(fact clusters model)))
        ((2 * $(fact resident_bytes model) <= 9 * stored))
    done
}

@test "-z zlib leaves 2.5 bytes for each finest splat, loses nothing, and is the same at any -j" {
    for sculpt in 'hard 300' 'clay 200' 'pile 30'; do
        # shellcheck disable=SC2086 # two words
        make-sculpt $sculpt | sdf-eval --voxel 0.006 -d cpu | splat-cluster -o clusters
        splat-vq clusters -o plain
        splat-vq -z zlib -j 1 clusters -o packed
        splat-vq -z zlib -j 5 clusters | cmp - packed
        ((2 * $(fact bytes packed) <= 5 * $(fact splats plain)))
        for level in 0 1 3; do
            cmp <(splat-convert --lod $level -f ply plain) <(splat-convert --lod $level -f ply -j 5 packed)
        done
    done
}

@test "packed frames may be empty, and pass through a scene" {
    printf 'frames 1-3\nadd sphere radius=1\nsubtract sphere radius@1=0.5 radius@2=2 radius@3=0.9\n' |
        sdf-eval -r 30 -d cpu | splat-cluster -o clusters
    for codec in lz4 zlib; do
        splat-vq -z $codec clusters -o model
        printf 'model m file=model\ninstance m\nframes 1-3\n' | splat-scene |
            splat-render -s 32x18 -n 1 --history 0 --pass depth | splat-taa -f pfm >$codec.pfm
    done
    cmp lz4.pfm zlib.pfm
}

@test "a frame is the same alone as in its sequence" {
    sdf-eval -r 150 -d cpu <<<"$GROWING" -o points
    splat-cluster points | splat-vq -o 'all.%d'
    splat-cluster --frames 3 points | splat-vq -o early
    splat-cluster points | splat-vq --frames 3 -o late
    splat-convert all.3 -o all.ply
    splat-convert early -f ply | cmp - all.ply
    splat-convert late -f ply | cmp - all.ply
    (($(fact splats all.1) < $(fact splats all.4)))
}

@test "each coarser level has fewer splats, alike in clusters and in the model" {
    sdf-eval -r 80 -d cpu <<<"$BALL" | splat-cluster -z lz4 -o clusters
    splat-vq -z zlib clusters -o model
    last=$(($(fact splats model) * 2 + 1))
    for level in 0 1 2 3; do
        splat-convert --lod $level clusters -o exact
        splat-convert --lod $level model -o coded
        count=$(fact splats exact)
        [ "$(fact splats coded)" = "$count" ]
        ((2 * count < last))
        last=$count
    done
}

@test "the wrong kind of stream names what to do" {
    sdf-eval -r 20 -d cpu <<<"$BALL" -o points
    splat-cluster points -o clusters
    refuses 'through splat-cluster first' splat-vq points
    refuses 'already past this stage' splat-cluster clusters
}

@test "a stream that is cut short leaves the old output" {
    sdf-eval -r 200 -d cpu <<<"$GROWING" -o points
    splat-cluster points -o clusters
    echo old >out
    for lost in 1 24 100000 4000000; do
        head -c -$lost points >short
        refuses 'cut short' splat-cluster short -o out
        head -c -$lost clusters >short
        refuses 'cut short' splat-vq -j 4 short -o out
    done
    [ "$(cat out)" = old ]
}

@test "the benchmark refuses a name that matches no row" {
    exits 2 'no row matches nothing' "$ROOT/tests/bench/run" "$BUILD" nothing
}

@test "the stopwatch fails when any stage of its pipe does" {
    run -1 stopwatch 1 9 'false | cat'
    run -0 stopwatch 2 9 'echo unseen | cat'
    [[ $output =~ ^[0-9.]+\ [0-9.]+\ [0-9]+$ ]]
}

@test "the stopwatch runs its commands by turns, and once each when it has no patience" {
    stopwatch 2 999 'printf a >>log' 'printf b >>log' >figures
    stopwatch 2 0 'printf c >>log' 'printf d >>log' >>figures
    [ "$(cat log)" = ababcd ]
    [ "$(wc -l <figures)" = 4 ]
}
