#!/usr/bin/env bats

load common

@test "points, clusters and a model give the same splats, voxel and box" {
    sdf-eval --voxel 0.125 <<<'add box size=2,1,4 at=0,3,0' | tee points | splat-cluster | tee clusters | splat-vq -o model
    splats=$(splat-convert -f ply points | sed -n '4s/element vertex //p')
    for kind in points clusters model; do
        run -0 splat-info --json $kind
        [[ ${#lines[@]} == 1 && $output == "{\"kind\": \"$kind\", \"splats\": $splats, "* ]]
        [[ $output == *'"voxel": 0.125, "min": [-1, 2.5, -2], "max": [1, 3.5, 2]'* ]]
        [[ $output == *"\"bytes\": $(stat -c %s $kind),"* ]]
    done
    diff <(splat-info clusters | sed -n 3,6p) <(splat-info model | grep -E '^(levels|clusters|stored_splats|resident_bytes) ')
}

@test "the commands that made a stream are listed in order" {
    sdf-eval -r 12 <<<"$BALL" | splat-cluster -z lz4 -j 1 | splat-info -o said
    [[ $(tail -2 said | tr -s ' ') == 'commands sdf-eval '*$' -r 12\n splat-cluster '*' -z lz4' ]]
}

@test "a sequence lists its frames, under the largest counts" {
    printf 'frames 4-6 fps=12\nadd sphere radius@4=0.5 radius@5=1 radius@6=0.5\n' | sdf-eval -r 12 -o film
    most=$(splat-info --frames 5 film | awk '$1 == "splats" { print $2 }')
    run -0 splat-info --json film
    [[ $output == *"\"splats\": $most, \"voxel\""*"{\"frame\": 5, \"splats\": $most}, {\"frame\": 6, "* ]]
    [[ $output == *'"frames": 3, "first": 4, "last": 6, "fps": 12'* ]]
}

@test "map coordinates are given to the millimetre" {
    printf '%s\n' ply 'format ascii 1.0' 'element vertex 2' 'property double '{x,y,z} end_header \
        '500000.125 5400000.25 3' '500001.001 5400001.002 3' | splat-convert | splat-info | grep -E '^max +500001.001[0-9]*,5400001.002[0-9]*,3$'
}

@test "frames give their size, samples and lead-in" {
    run -0 splat-info --json <(make-frames -x 20 -y 10 -n 2 --history 3 --pass depth)
    [[ $output == '{"kind": "frames", "width": 20, "height": 10, "pass": "depth", "samples": 2, "history": 3, "lead_in": 3, "planes": ["colour", '* ]]
}

@test "with the renderer's changes, the frames are those that it would render" {
    local model=$ROOT/tests/streams/ball.vq
    [[ $(splat-info --json -e 'frames 5-6' -e 'instance bare' --turntable 9 --frames 6-13x3 "$model") \
        == '{"kind": "scene", '*'"instances": 2, '*'"frames": 3, "first": 6, "last": 12, '* ]]
    refuses 'give --frames within 1-4' splat-info --turntable 4 --frames 5 "$model"
    refuses 'splat-cluster' splat-info -e sky "${model%vq}points"
}

@test "a scene gives its models, instances and frames" {
    sdf-eval -r 12 <<<"$BALL" | splat-cluster | splat-vq -o ball.vq
    printf 'model ball file=ball.vq\ninstance ball\ninstance ball at=3,0,0\nframes 1-9\n' | splat-scene -o pack
    [[ $(splat-info --json pack) == '{"kind": "scene", "models": 1, "images": 0, "instances": 2, "shots": 1, "frames": 9, '* ]]
    refuses 'cut short' splat-info <(head -c -1 pack)
    [ -z "$output" ]
}

@test "users' text cannot break the JSON or drive a terminal" {
    sdf-eval -r 12 <<<"$BALL" | splat-cluster | splat-vq \
        | splat-render -s 8x8 -n 1 --history 0 -e $'sky # "größer" \\ \xc2\x9b2J' -o frames
    [[ $(splat-info frames) == *'"größer" \ ?2J'* ]]
    [[ $(splat-info --json frames) == *'\"größer\" \\ '* ]]
}
