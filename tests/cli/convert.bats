#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr

load common

# ply COUNT PROPERTY...: the header of an ASCII cloud of floats.
ply() {
    printf 'ply\nformat ascii 1.0\nelement vertex %d\n' "$1"
    printf 'property float %s\n' "${@:2}"
    echo end_header
}

# slope [NORMAL]: a grid of 100 by 100 points, 0.5 apart, that rises along X.
slope() {
    ply 10000 x y z ${1:+nx ny nz}
    awk -v normal="$1" 'BEGIN { for (i = 0; i < 10000; i++) print i % 100 * 0.4, int(i / 100) / 2, i % 100 * 0.3, normal }'
}

@test "a cloud becomes points of its own spacing, from a file or a pipe, on any threads" {
    slope >slope.ply
    splat-convert -j 1 slope.ply -o points
    slope | splat-convert -j 3 | cmp - points
    [[ $(fact splats <points) == 10000 && $(fact max <points) == 39.6,49.5,29.7 ]]
    [[ $(fact voxel <points) =~ ^0\.(5|499) ]]
}

@test "a sculpt goes out as PLY and comes back alike" {
    sdf-eval -r 40 -o points <<<"$BALL"
    splat-convert points -o ball.PLY
    [ "$(head -13 ball.PLY | awk '$1 == "property" { printf "%s ", $3 }')" = 'x y z nx ny nz red green blue ' ]
    splat-convert ball.PLY | splat-diff --tolerance 0.001 points -
}

@test "--up and --scale apply on the way in, and on the way out" {
    slope | splat-convert --up z --scale 2 -o points
    [[ $(fact min <points) == 0,0,-99 && $(fact max <points) == 79.2,59.4,0 ]]
    splat-convert --up z --scale 0.5 points -o back.ply
    splat-diff --tolerance 0.01 <(splat-convert back.ply) <(slope | splat-convert)
    refuses 'always Y-up' splat-convert --up z points -o out
    refuses 'limit' splat-convert --scale 1e12 <(splat-convert --scale 1e12 points) -o out
}

@test "each --lod doubles the spacing" {
    sdf-eval --voxel 0.03125 <<<"$BALL" | tee points | splat-cluster | splat-vq -o model
    splat-convert --lod 2 model -o coarse
    [ "$(fact voxel <coarse)" = 0.125 ]
    (($(fact splats <coarse) * 8 < $(fact splats <points)))
    splat-diff points coarse
    splat-convert --lod 63 model | splat-cluster -o root
    refuses 'splat-cluster' splat-convert --lod 1 points -o out
    refuses 'splat-cluster' splat-convert --lod 1 <(slope) -o out
}

@test "a PLY holds one frame" {
    printf 'frames 1-3\nadd sphere radius@1=1 radius@3=0.5\n' | sdf-eval -r 12 -o film
    refuses 'give --frames N' splat-convert film -o one.ply
    [ ! -e one.ply ]
    splat-convert film -o 'f.%02d.ply'
    splat-convert film --frames 2 -f ply | cmp - f.02.ply
    refuses 'there is no frame 2' splat-convert --frames 2 f.02.ply -o out
}

@test "a stream that fails at its very end gives no PLY at all" {
    sdf-eval -r 12 -o points <<<"$BALL"
    refuses 'cut short' splat-convert -f ply <(head -c -1 points)
    [ -z "$output" ]
}

@test "points that are not finite are counted on standard error" {
    { ply 3 x y z && printf '0 0 0\nnan 0 0\n1 0 0\n'; } >holed.ply
    exits 0 'holed.ply: left out 1 of 3 points' splat-convert holed.ply -o points
    [ "$(fact splats <points)" = 2 ]
}

@test "normals that contradict the points are replaced, unless they are to be kept" {
    slope '0.6 0 0.8' >wrong.ply
    exits 0 '--normals keep' splat-convert wrong.ply -o mended.ply
    slope | splat-convert -f ply | cmp - mended.ply
    run -0 splat-convert --normals keep wrong.ply -o kept.ply
    [ -z "$output" ]
    run -1 cmp kept.ply mended.ply
    splat-convert --normals estimate kept.ply | splat-diff --tolerance 0.01 - <(splat-convert mended.ply)
}

@test "a header that promises far too much is refused from a pipe, with no output" {
    refuses 'with 2 of the 900000000 vertex rows' splat-convert -o out \
        <(ply 900000000 x y z | sed s/ascii/binary_big_endian/ && head -c 30 /dev/zero)
    [ -z "$(ls -A)" ]
}

@test "the first bad row is the one reported, on any threads" {
    slope | sed '5000~7s/ /;/' >bad.ply
    refuses 'bad.ply:5000: x is' splat-convert -j 4 bad.ply -o out
}

@test "-z is only for streams" {
    exits 2 'only streams' splat-convert -z lz4 -o out.ply
}

@test "CSV has a header, and a row for each splat with its place, normal and colour" {
    sdf-eval --voxel 0.1 -o points <<<'add sphere radius=1 at=500000,0,0 color=#4080c0'
    splat-convert -o ball.csv points
    [[ $(head -n 1 ball.csv) == x,y,z,nx,ny,nz,red,green,blue,* ]]
    awk -F, 'NR > 1 && ($1 - 500000 - $4) ^ 2 + ($2 - $5) ^ 2 + ($3 - $6) ^ 2 < 1e-5 && $7 $8 $9 == "64128192" { good++ }
        END { print good }' ball.csv >count
    splat-info points | grep -Eq "^splats +$(cat count)\$"
}
