#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr

load common

HEAD='add sphere radius=1 color=#e0b090
paint sphere radius=0.12 at=-0.35,0.3,0.89 color=#202020'
EYE='paint sphere radius=0.12 at=0.35,0.3,0.89 color=#202020'

@test "points are like their model, and like the same sculpt at another voxel" {
    sdf-eval --voxel 0.03 <<<"$HEAD" | tee points | splat-cluster | splat-vq -o model
    run -0 splat-diff points model
    [ -z "$output" ]
    sdf-eval --voxel 0.047 <<<"$HEAD" | splat-diff - model
    run -1 splat-diff --tolerance 0 points model
}

@test "a face that lost an eye differs, as splats and as a picture" {
    sdf-eval --voxel 0.03 -o one <<<"$HEAD"
    sdf-eval --voxel 0.03 -o two <<<"$HEAD"$'\n'"$EYE"
    run -1 splat-diff one two -o heat
    [[ $output == 'one two differ: the colours lie '*'% apart at 0.'[234]* ]]
    [[ $(splat-info --json heat) == '{"kind": "points"'* ]]

    for face in one two; do
        splat-cluster $face | splat-render -s 128x96 -e 'camera at=0,0,5 look=0,0,0' | splat-taa -o $face.png
    done
    run -1 splat-diff one.png two.png -o heat.png
    [[ $output == *'apart at pixel '[78][0-9],[34][0-9] ]]
    splat-diff heat.png heat.png
}

@test "--tolerance is in voxels, and --json gives the figures" {
    sdf-eval --voxel 0.05 -o small <<<'add sphere radius=1'
    sdf-eval --voxel 0.05 -o large <<<'add sphere radius=1.125'
    run -1 splat-diff --tolerance 2.4 small large
    [[ $output == *'the surfaces lie 2.5'*' voxels apart'* ]]
    run -0 splat-diff --tolerance 2.7 --json small large
    [[ $output == '{"alike": true, "tolerance": 2.7, "colour": 0, "distance": 2.5'*'"voxel": 0.05, "frames": [{"frame": 1, '* ]]
}

@test "two noisy renders are alike, as frames or as images" {
    make-frames -n 1 --history 0 -o rough
    make-frames -n 16 --history 0 -o smooth
    splat-diff rough smooth
    splat-taa -f pfm smooth | splat-diff rough -
    run -1 splat-diff --tolerance 0 rough smooth
}

@test "sequences are compared frame by frame" {
    printf 'frames 1-3\nadd sphere radius=1\n' | sdf-eval --voxel 0.1 -o still
    printf 'frames 2-4\nadd sphere radius@2=1 radius@3=0.5\n' | sdf-eval --voxel 0.1 -o shrinking
    run -1 splat-diff still shrinking
    [[ ${#lines[@]} == 3 && ${lines[0]} == *'frame 1: only still has it' ]]
    [[ ${lines[1]} == *'frame 3: the surfaces'* && ${lines[2]} == *'frame 4: only shrinking has it' ]]
    splat-diff --frames 2 still shrinking

    make-frames --length 2 --history 0 | splat-taa >standing.png
    make-frames --length 2 --history 0 --ball 0.2 --frames 1-2 | splat-taa >rolling.png
    run -1 splat-diff standing.png rolling.png -o 'heat.#.png'
    [[ ${lines[-1]} == *'in frame 2: the colours'* && -s heat.1.png && -s heat.2.png ]]
    exits 2 'several frames' splat-diff standing.png rolling.png -o heat.png
}

@test "pictures of different sizes differ" {
    run -1 splat-diff <(make-frames -x 20) <(make-frames -x 21)
    [[ $output == *'20x64 pixels against 21x64' ]]
}

@test "trouble is status 2, even after a difference" {
    sdf-eval -r 12 -o points <<<"$BALL"
    make-frames -o frames
    exits 2 'absent: cannot open' splat-diff points absent
    exits 2 'splat-render' splat-diff frames points
    exits 2 'neither a stream' splat-diff points <(echo "$BALL")
    exits 2 'cut short' splat-diff points <(sdf-eval -r 12 <<<'add box size=1,1,1' | head -c -1)
    [ -z "$output" ]
    exits 2 'a points stream' splat-diff points points -o heat.png
    exits 2 'only one file' splat-diff - -
}
