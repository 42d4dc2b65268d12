#!/usr/bin/env bats
# Streams that earlier releases wrote still mean the same; tests/streams/keep says what that is. And
# a stage in another language can take its place in the pipe.
# shellcheck disable=SC2086 # a job is a tool and its options

load common
load jobs
load pictures

CROP=$ROOT/examples/splat-crop.py

# is_the_ball COUNT VOXEL: standard input is that many splats, each true to the ball in every number.
is_the_ball() {
    splat-convert -f csv | awk -F, -v count="$1" -v voxel="$2" 'NR > 1 {
        x = $1 - 1; y = $2 - 2; z = $3 - 3
        material = $7 " " $8 " " $9 " " $10 " " $12 " " $13 " " $14 " " $15
        if ((sqrt(x * x + y * y + z * z) - 1) ^ 2 > (voxel / 5) ^ 2 || x * $4 + y * $5 + z * $6 < 0.97 \
            || $11 < 0.7 * voxel || $11 > 1.2 * voxel || $16 != voxel \
            || (y < -voxel && material != "204 68 34 255 153 0 0 1") \
            || (y > voxel && material != "34 68 204 255 0 255 0 1")) { print; wrong = 1 }
        middle += x + y + z
    } END { exit wrong || NR - 1 != count || (middle / count) ^ 2 > 0.01 }'
}

# colour WHERE: the mean red, green and blue of that part of `picture`.
colour() {
    echo "$(mean r "$1"),$(mean g "$1"),$(mean b "$1")"
}

# with_version NUMBER FILE: that stream, as if of another format.
with_version() {
    head -c 8 "$2"
    printf '%b\0\0\0' "\\$1"
    tail -c +13 "$2"
}

@test "every kept stream is whole, of its kind, and has a note of how it was made" {
    for stream in "$ROOT"/tests/streams/*.*; do
        kind=${stream##*.}
        kind=${kind/vq/model}
        [[ $(fact kind "$stream") == "${kind/pack/scene}" ]]
        grep -q "^keep ${stream##*/} " "$ROOT/tests/streams/keep"
    done
}

@test "kept points, clusters and models are still their ball, under every compression" {
    for kind in points clusters vq; do
        is_the_ball 206 0.25 <../ball.$kind
    done
    is_the_ball 2618 0.07 <../fine.packed.vq
    for codec in lz4 zlib; do
        splat-convert -f csv ../ball.$codec.points | cmp - <(splat-convert -f csv ../ball.points)
    done
    for lod in 0 1 2 3 4; do
        splat-convert -f csv --lod $lod ../ball.packed.vq | cmp - <(splat-convert -f csv --lod $lod ../ball.vq)
        splat-diff <(splat-convert --lod $lod ../ball.clusters) <(splat-convert --lod $lod ../ball.vq)
    done
}

@test "kept bricks are still their ball" {
    sdf-mesh -f obj ../ball.bricks | awk '$1 == "v" {
        count++
        wrong += (sqrt(($2 - 1) ^ 2 + ($3 - 2) ^ 2 + ($4 - 3) ^ 2) - 1) ^ 2 > (0.5 / 3) ^ 2
        wrong += ($3 < 1.5 && $5 $6 $7 != "0.800" "0.267" "0.133")
        wrong += ($3 > 2.5 && $5 $6 $7 != "0.133" "0.267" "0.800")
    } $1 == "f" { faces++ } END { exit wrong || count < 50 || faces != 2 * count - 4 }'
    splat-diff ../ball.bricks ../ball.points
}

@test "a kept sequence still has its frames, and a kept survey its millimetres" {
    [[ $(fact fps ../growing.vq) == 12 ]]
    splat-convert ../growing.vq -o '%d.csv'
    [[ $(echo ./*.csv) == './2.csv ./4.csv' ]]
    for frame in 2 4; do
        near "$(awk -F, 'NR > 1 { sum += sqrt($1 ^ 2 + $2 ^ 2 + $3 ^ 2) } END { print sum / (NR - 1) }' $frame.csv)" \
            "$frame / 4" 0.01
    done
    near "$(splat-convert --up z -f csv ../survey.points | sed -n 4p | cut -d , -f 1-3,7-9)" \
        500000.001,5400001.002,300.003,0,0,255 0.0001
}

@test "a kept scene still shows its models, its sequence and its sky" {
    shoot --frames 2 ../table.pack -e 'set instance unlit=1'
    near "$(colour 'abs(y) > 24')" 1,0.5,0.25 0.01
    near "$(colour 'abs(x + 16) < 6 && abs(y + 8) < 3')" 0.604,0.058,0.016 0.01
    near "$(colour 'abs(x + 16) < 6 && abs(y - 8) < 3')" 0.016,0.058,0.604 0.01
    near "$(colour '(x - 16) ^ 2 + y ^ 2 < 5 ^ 2')" 0,0.604,0 0.01
    near "$(colour 'x > 4 && (x - 16) ^ 2 + y ^ 2 > 13 ^ 2')" 1,0.5,0.25 0.01
    shoot --frames 4 ../table.pack -e 'set instance unlit=1'
    near "$(colour '(x - 16) ^ 2 + y ^ 2 < 13 ^ 2')" 0,0.604,0 0.01
}

@test "a kept scene of two worlds still shows one in the other" {
    shoot -n 1 --history 0 ../worlds.pack
    near "$(colour 'abs(x + 16) < 12 && abs(y) < 12'),$(colour 'x > 4')" 0,1,0,1,0,0 0.01
}

@test "a kept bake still lights its ground by the inverse square law" {
    shoot ../baked.pack
    near "$(mean 'r * (2.25 + d * d / 256) ^ 1.5 / 1.5 / 0.9' 'd > 8 && d < 20')" 1 0.25
    near "$(mean 'g + b')" 0 0.01
}

@test "kept frames still hold their depths, their colours and their motion" {
    splat-taa -f pfm ../depth.frames -o picture
    near "$(mean r 'd < 1'),$(mean r 'd > 6')" 99.02,0 0.05
    splat-taa -f pfm ../moving.frames -o picture
    near "$(colour 'abs(x) < 2 && y == -1.5')" 0.604,0.058,0.016 0.01
    near "$(colour 'd > 6')" 0,1,0 0.01
    near "$(mean '(1 - g) * x * 192 / 47')" 0 0.5 # its middle, in pixels
    near "$(mean g 'abs(x) == 5.5 && abs(y) < 1')" 1 0.02
    splat-blur -f pfm --shutter 4 ../moving.frames -o picture
    near "$(mean g 'abs(x) == 5.5 && abs(y) < 1')" 0.7 0.1
}

@test "every reader refuses a newer format, and says so" {
    for job in "${JOBS[@]}"; do
        [[ $job != *.sdf && $job != *.scene ]] || continue
        with_version 2 "${job##* }" >../newer
        exits "$(trouble "$job")" 'newer: a stream of format 2, but this release reads format 1; use a newer' \
            ${job% *} ../newer -o old
    done
    refuses 'stdin:1: ../newer: a stream of format 2' splat-scene <<<'model m file=../newer'
    refuses 'damaged' splat-info <(with_version 0 ../ball.vq)
    untouched
}

@test "the example stage crops points in the real pipe, and leaves the rest of each as it was" {
    "$CROP" -9,2,-9 9,9,9 <../ball.zlib.points | tee top.points | splat-cluster | splat-vq -o top.vq
    splat-convert -f csv ../ball.points | awk -F, 'NR == 1 || $2 >= 2' | cmp - <(splat-convert -f csv top.points)
    [[ $(splat-info top.vq) == *sdf-eval*'splat-crop.py -9,2,-9 9,9,9'*splat-cluster* ]]
    shoot --pass albedo top.vq
    near "$(mean 'b > 0.3'),$(mean 'r > 0.3')" 0.3,0 0.2
}

@test "the example stage keeps map coordinates and sequences, and may leave nothing" {
    "$CROP" 500000.5,0,-6e6 6e5,400,0 <../survey.points >one
    near "$(fact splats one),$(fact min one)" 1,500001.001,300.003,-5400000.002 0.0001
    splat-convert ../growing.vq | "$CROP" 0.6,-1,-1 1,1,1 | splat-cluster | splat-info >told
    grep -q 'frame 2  splats 0 ' told
    grep -q 'frame 4  splats [1-9]' told
    [[ $("$CROP" 7,7,7 8,8,8 <../ball.points | splat-cluster | fact splats) == 0 ]]
}

@test "the example stage passes on no damage, and refuses what it cannot read" {
    head -c -24 ../ball.points >endless
    cat ../ball.points ../ball.points >twice
    with_version 2 ../ball.points >newer
    sed 's/sdf-eval/sdf-oval/' ../ball.points >changed
    for stream in endless twice newer changed ../ball.lz4.points ../ball.vq; do
        run -1 --separate-stderr bash -c "'$CROP' 0,0,0 9,9,9 <$stream >cropped"
        refuses cropped splat-cluster cropped -o old
    done
}
