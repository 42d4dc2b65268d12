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

@test "CSV reads back as the same splats, so that awk can be a stage" {
    sdf-eval -r 40 -o points <<<"$BALL gloss=0.3 opacity=0.8"
    splat-convert -o ball.csv points
    splat-convert -f csv ball.csv | cmp - ball.csv
    LC_ALL=de_DE.UTF-8 splat-convert -f csv points 2>/dev/null | cmp - ball.csv
    awk -F, -v OFS=, 'NR > 1 { $7 *= 1.5 } NR == 1 || $1 > 0' ball.csv | splat-convert -f csv >half.csv
    [ "$(awk -F, 'NR > 1 { print ($1 > 0), $7, $8, $15 }' half.csv | sort -u)" = '1 255 68 1' ]
}

@test "a text cloud is the same from a file or a pipe, on any threads" {
    make-cloud text 30000 >ring.xyz
    splat-convert -j 1 ring.xyz -o points
    tr ' .' ';,' <ring.xyz | splat-convert -j 3 | cmp - points
    [ "$(fact splats points)" = 30000 ]
}

@test "--columns settles what the values cannot, and is only for text" {
    printf '0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 0 1\n' >doubt.xyz
    refuses '--columns x,y,z,r,g,b' splat-convert doubt.xyz -o out
    [ "$(splat-convert --columns x,y,z,r,g,b -f csv doubt.xyz | cut -d, -f7-9 | tail -n 1)" = 0,0,255 ]
    refuses 'leave out --columns' splat-convert --columns x,y,z <(slope) -o out
}

@test "PTS is Z-up and Gaussians are Y-down, unless --up says otherwise" {
    printf '2\n0 0 0\n1 2 3\n' >two.pts
    [ "$(splat-convert --up y two.pts | fact max)" = 1,2,3 ]
    splat-convert two.pts -o points
    [[ $(fact max points) == 1,3,0 && $(fact min points) == 0,0,-2 ]]
    splat-convert -f 3dgs points -o two.ply
    [ "$(splat-convert two.ply | fact max)" = 1,3,0 ]
    [ "$(splat-convert --up y two.ply | fact max)" = 1,0,2 ]
}

# hills [EAST NORTH]: rolling ground with Z up, 40 mm wide.
hills() {
    awk -v east="${1-0}" -v north="${2-0}" 'BEGIN { for (y = 0; y < 40; y++) for (x = 0; x < 40; x++)
        printf "%.3f %.3f %.6f\n", east + x / 1000, north + y / 1000, (sin(x / 5) + cos(y / 7)) / 1000 }'
}

# depth [OPTION]...: a small picture of the points on standard input.
depth() {
    splat-cluster | splat-render -s 32x18 -n 1 --history 0 --pass depth "$@" | splat-taa -f pfm
}

@test "a Z-up site keeps its coordinates, and is shown upright until a line places something" {
    hills | splat-convert -o found
    hills | splat-convert --up y -o told
    [[ $(fact max found) == 0.039,0.039,* ]]
    depth <found >found.pfm
    hills | splat-convert --up z | depth | splat-diff - found.pfm
    depth <told >told.pfm
    run -1 splat-diff told.pfm found.pfm
    cmp <(depth -e 'camera at=0.02,0.02,0.09' <found) <(depth -e 'camera at=0.02,0.02,0.09' <told)
}

@test "a cloud in map coordinates looks as it does at zero" {
    hills | splat-convert | depth >near.pfm
    hills 500000 5400000 | splat-convert | depth | splat-diff - near.pfm
}

@test "so does one that is no site" {
    wall() {
        hills | awk -v east="$1" -v north="$2" '{ printf "%.3f %.6f %.3f\n", east + $1, north + $3, $2 }'
    }
    wall 0 0 | splat-convert | depth >near.pfm
    wall 500000 5400000 | splat-convert | depth | splat-diff - near.pfm
}

@test "Gaussians show their own colours, until a line brings a light" {
    picture() { splat-render -s 32x18 -n 1 --history 0 "$@" ball | splat-taa -f pfm; }
    echo 'add sphere radius=1 color=#4080c0' | sdf-eval -r 20 | splat-convert -f 3dgs |
        splat-convert | splat-cluster | splat-vq -o ball
    cmp <(picture) <(picture -e 'set instance unlit=1')
    run -1 cmp <(picture) <(picture -e 'set instance unlit=0')
    cmp <(picture -e sky) <(picture -e sky -e 'set instance unlit=0')
}

@test "the i of i, j and k is no intensity, and a table of Gaussians is not taken for points" {
    printf '%s\n' x,y,z,i,j,k 0,0,0,0,1,0 1,0,0,1,0,0 0,0,1,0.6,0.8,0 | splat-convert -f csv >back.csv
    [ "$(awk -F, 'NR > 1 { print $7 }' back.csv | sort -u)" = 204 ]
    printf '%s\n' x,y,z,f_dc_0,f_dc_1,f_dc_2 0,0,0,1,1,1 >gaussians.csv
    refuses 'gaussians.csv:1: it is a table of Gaussian splats' splat-convert gaussians.csv
}

@test "commas that part both columns and decimals are refused" {
    printf '%s\n' 1,25,2,05,3,75 1,50,2,15,3,02 >commas.csv
    refuses 'commas.csv:1: commas seem to part both' splat-convert commas.csv
}

@test "a first column that may be a timestamp is not taken for x" {
    for start in 0 388000 1798900000; do
        awk -v t=$start 'BEGIN { for (i = 0; i < 40; i++)
            printf "%.3f %.3f %.3f %.3f 200 90 0\n", t + int(i / 2) / 100, sin(i), cos(i), i / 50 }' >timed.txt
        refuses 'timestamp; give --columns x,y,z,intensity,r,g,b or --columns _,x,y,z,r,g,b' \
            splat-convert timed.txt
    done
    awk 'BEGIN { for (i = 0; i < 64; i++) print int(i / 8) / 10, i % 8 / 10, sin(i) / 50, cos(i) }' >grid.txt
    near "$(splat-convert grid.txt | fact max)" 0.7,0.7,0.02 0.001
}
