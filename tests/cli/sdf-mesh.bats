#!/usr/bin/env bats
# sdf-eval --emit bricks, and sdf-mesh. In the sculpts here, a semicolon ends a line.
load common

# bricks TEXT [OPTION]...
bricks() {
    tr ';' '\n' <<<"$1" | sdf-eval --emit bricks "${@:2}"
}

# numbers FILE TYPE OFFSET COUNT: binary numbers, by od's type, on one line.
numbers() {
    od -An -v -t "$2" -j "$3" -N $(($4 * ${2:1})) "$1" | xargs
}

# spans WANTED: the points on standard input have this box, to a thousandth.
spans() {
    awk -v wanted="$1" '{
        for (i = 1; i <= 3; i++) {
            if (NR == 1 || $i < box[i]) box[i] = $i
            if (NR == 1 || $i > box[i + 3]) box[i + 3] = $i
        }
    } END {
        for (i = split(wanted, w); i > 0; i--)
            if ((box[i] - w[i]) ^ 2 > 1e-6) { print "got " box[i] ", wanted " w[i]; exit 1 }
    }'
}

obj_points() {
    sed -n 's/^v //p'
}

stl_points() {
    local facet
    for ((facet = 0; facet < $(numbers "$1" u4 80 1); facet++)); do
        numbers "$1" f4 $((96 + 50 * facet)) 9
    done | xargs -n 3
}

BLOCK='add box size=1,2,3 at=0.5,1,1.5 color=#808080'

@test "every format holds the same box, and the same grey" {
    bricks "$BLOCK" -r 30 -o block
    for format in ply stl obj glb; do
        sdf-mesh --tolerance 0.1 --up y block -o "block.$format"
    done

    obj_points <block.obj | spans '0 0 0 1 2 3'
    [[ $(grep -c '^v .* 0.502 0.502 0.502$' block.obj) == 8 && $(grep -c '^f ' block.obj) == 12 ]]

    stl_points block.stl | spans '0 0 0 1 2 3'
    [[ $(stat -c %s block.stl) == $((84 + 12 * 50)) && $(head -c 5 block.stl) != solid ]]

    start=$(sed '/^end_header/q' block.ply | wc -c)
    [[ $(stat -c %s block.ply) == $((start + 8 * 15 + 12 * 13)) ]]
    for vertex in {0..7}; do numbers block.ply f4 $((start + 15 * vertex)) 3; done | spans '0 0 0 1 2 3'
    [[ $(numbers block.ply u1 $((start + 12)) 3) == '128 128 128' ]]

    start=$((28 + $(numbers block.glb u4 12 1)))
    [[ $(numbers block.glb u4 8 1) == "$(stat -c %s block.glb)" && $((start % 4)) == 0 ]]
    for vertex in {0..7}; do numbers block.glb f4 $((start + 20 * vertex)) 3; done | spans '0 0 0 1 2 3'
    [[ $(numbers block.glb u2 $((start + 12)) 4) == '14146 14146 14146 65535' ]]
}

@test "--up turns without mirroring, STL is Z-up, and --scale scales" {
    bricks "$BLOCK" -r 30 -o block
    sdf-mesh -f obj --up z block | obj_points | spans '0 -3 0 1 0 2'
    sdf-mesh -f obj --up -y --scale 2 block | obj_points | spans '0 -4 -6 2 0 0'
    sdf-mesh -f stl block | cmp - <(sdf-mesh -f stl --up z block)
    sdf-mesh -f obj --scale 1e-12 block | obj_points | awk '{ print $1 * 1e12, $2 * 1e12, $3 * 1e12 }' |
        spans '0 0 0 1 2 3'
}

@test "a sculpt far from the origin keeps its precision, or is refused" {
    bricks 'add box size=2 at=500000,5400000,300' -r 20 -o far
    sdf-mesh -f obj far | obj_points | spans '499999 5399999 299 500001 5400001 301'
    sdf-mesh far -o far.ply
    grep -aq 'property double x' far.ply
    refuses limit sdf-mesh far -o far.stl
    [[ ! -e far.stl ]]
}

@test "the bytes are the same whatever -j and -z" {
    bricks "$BALL" -r 150 -j 1 -o ball
    bricks "$BALL" -r 150 -j 3 | cmp - ball
    for tolerance in 0 0.2; do
        sdf-mesh --tolerance $tolerance -j 1 ball -o ball.ply
        bricks "$BALL" -r 150 -z lz4 | sdf-mesh --tolerance $tolerance -j 3 | cmp - ball.ply
    done
}

@test "Vulkan and every instruction set make the same bricks" {
    text="$BALL; add torus radius=1.2 tube=0.01 glow=1; paint box size=1 at=-1,0,0 blend=0.3 color=#28c"
    bricks "$text" -r 40 -d cpu -o native
    bricks "$text" -r 40 -d 0 -j 1 -o vulkan
    bricks "$text" -r 40 -d 0 -j 3 | cmp - vulkan
    splat-diff --tolerance 0.2 native vulkan
    IMPASTO_SIMD=baseline bricks "$text" -r 40 -d cpu | splat-diff --tolerance 0.2 native -
    sdf-mesh vulkan -o vulkan.ply
}

@test "splat-info counts bricks, and splat-diff sets them against splats" {
    bricks 'add box size=1' --voxel 0.1 -o box
    splat-info --json box | grep '"kind": "bricks".*"crossings": 600,'
    echo 'add box size=1' | sdf-eval --voxel 0.1 | splat-diff box -
    run -1 splat-diff box <(bricks 'add box size=1.5' --voxel 0.1)
}

@test "each frame of a sequence gets a file, the same as that frame alone" {
    bricks 'frames 1-3; add sphere radius@1=1 radius@3=2' -r 20 -o swell
    sdf-mesh --tolerance 0.1 swell -o 'f.%04d.obj'
    for frame in 1 2 3; do
        sdf-mesh --tolerance 0.1 --frames $frame -f obj swell | cmp - "f.000$frame.obj"
    done
    run -1 cmp -s f.0001.obj f.0003.obj
    refuses --frames sdf-mesh swell -o f.obj
}

@test "what cannot become a mesh leaves no file" {
    bricks "$BALL" -r 20 -o ball
    for size in 200 5000 -24 -1; do
        head -c $size ball >short
        refuses short sdf-mesh short -o out.stl
        [[ -z $(sdf-mesh -f obj short 2>/dev/null) ]]
    done
    refuses '--emit bricks' sdf-mesh <(sdf-eval -r 20 <<<"$BALL") -o out.stl
    refuses '--emit bricks' sdf-mesh -o out.stl <<<"$BALL"
    bricks 'frames 1-2; add sphere radius=1; subtract sphere radius@1=2 radius@2=0.5' -r 20 -o late
    refuses 'frame 1 has no surface' sdf-mesh --frames 1 late -o out.stl
    [[ ! -e out.stl ]]
    exits 2 tolerance sdf-mesh --tolerance -1 ball
}
