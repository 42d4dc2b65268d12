#!/usr/bin/env bats
# sdf-eval and the sculpt language. In the sculpts here, a semicolon ends a line.
load common

# sculpt TEXT [OPTION]...
sculpt() {
    tr ';' '\n' <<<"$1" | sdf-eval "${@:2}"
}

# alike TEXT TEXT [OPTION]...: two sculpts have the same surface and colours.
alike() {
    sculpt "$1" --voxel 0.02 "${@:3}" -o first
    sculpt "$2" --voxel 0.02 -o second
    splat-diff first second
}

EVERY_SHAPE='add sphere radius=3 color=#c42; add box size=5,4,3 at=4,0,0 rotate=20,30,40 blend=1
add cylinder radius=2 height=4 at=-4,0,0 gloss=1; subtract torus radius=3 tube=1 blend=0.5
add capsule from=0,2,0 to=2,6,0 radius=0.1; add cone radius=2 height=4 at=0,-4,0 round=0.3
add prism sides=5 radius=2 height=2 at=0,0,4; add pyramid size=4,4,3 at=0,0,-4 glow=2
paint ellipsoid size=6,3,9 blend=1 color=#28c; add superellipsoid size=3,4,3 at=4,4,0 hollow=0.5
add extrude points=0,0,4,0,4,1,1,1,1,4,0,4 height=1 at=-6,3,0 opacity=0.5
add stroke points=-5,-4,0,-3,-5,3,2,-5,4 radius=1,0.5,0; intersect cylinder radius=6 height=13 scale=1.2,1,1'

@test "each shape has its stated size" {
    while read -r half shape; do
        sculpt "add $shape" --voxel 0.01 -o points
        near "$(fact max points)" "$half" 0.015
        near "$(fact min points | tr -d -)" "$half" 0.015
    done <<'END'
0.4,0.4,0.4 sphere radius=0.4
0.5,0.3,0.4 box size=1,0.6,0.8 round=0.2
0.3,0.5,0.1 box size=1 scale=1,0.6,0.2 rotate=0,0,90
0.4,0.3,0.2 cylinder radius=0.2 height=0.6 scale=2,1,1 round=0.1
0.4,0.1,0.4 torus radius=0.3 tube=0.1
0.4,0.2,0.1 capsule from=-0.3,0,0 to=0.3,0,0 radius=0.1 scale=1,2,1
0.1,0.1,0.1 capsule from=0,0,0 to=0,0,0 radius=0.1
0.4,0.5,0.4 cone radius=0.4 height=1
0.4,0.5,0.4 cone radius=0.2 top=0.4 height=1
0.4,0.5,0.346 prism sides=6 radius=0.4 height=1
0.5,0.3,0.4 pyramid size=1,0.6,0.8
0.5,0.3,0.1 ellipsoid size=1,0.6,0.2
0.5,0.3,0.4 superellipsoid size=1,0.6,0.8 power=5
0.4,0.1,0.3 extrude points=-0.4,-0.3,0.4,-0.3,0.4,0.3,-0.4,0.3 height=0.2 round=0.05
0.5,0.2,0.2 stroke points=-0.4,0,0,0,0,0,0.4,0,0 radius=0.1,0.2,0.1
END
}

@test "mirror, around and groups are the copies that they stand for" {
    local box='box size=0.4,0.1,0.2'
    alike "add $box at=0.5,0,0 rotate=0,0,30 mirror=x" \
        "add $box at=0.5,0,0 rotate=0,0,30; add $box at=-0.5,0,0 rotate=0,0,-30"
    alike "add $box at=0.5,0,0 around=4" \
        "add $box at=0.5,0,0 mirror=x; add $box at=0,0,0.5 rotate=0,90,0 mirror=Z"
    alike "group body scale=2 mirror=y; group arm in=body at=0,0.2,0 rotate=0,0,90; add $box in=arm" \
        'add box size=0.2,0.8,0.4 at=0,0.4,0; add box size=0.2,0.8,0.4 at=0,-0.4,0'
}

@test "round and hollow are measured after scaling" {
    alike 'add box size=1 scale=1,0.6,0.8 round=0.2 hollow=0.1' \
        'add box size=1,0.6,0.8 round=0.2; subtract box size=0.8,0.4,0.6 round=0.1'
    alike 'add sphere radius=0.1 scale=5 hollow=0.1' 'add sphere radius=0.5; subtract sphere radius=0.4'
    alike 'add prism sides=4 radius=0.7071 height=0.6 rotate=0,45,0 round=0.2' \
        'add box size=1,0.6,1 round=0.2'
    alike 'add cone radius=0.4 top=0.4 height=1 round=0.2' 'add cylinder radius=0.4 height=1 round=0.2'
}

@test "an outline with many points in line has no holes" {
    points=$(awk 'BEGIN { for (i = -100; i < 100; i++) printf "%g,-1,", i / 100 }')1,-1,1,1,-1,1
    alike "add extrude points=$points height=0.1 rotate=0,20,0" 'add box size=2,0.1,2 rotate=0,20,0'
    sculpt "add extrude points=$points height=0.1 rotate=0,20,0" -r 200 --emit bricks | sdf-mesh -o closed.ply
}

@test "a blend swells past its shapes' boxes" {
    alike 'add sphere radius=1; add sphere radius=1 blend=0.8' 'add sphere radius=1.2'
}

@test "a flush cut leaves no skin, and solids that touch have no wall" {
    for place in 0,0,0 '0,0.0093,0' '0,0,0 rotate=20,30,40'; do
        local tube="group g at=$place; add cylinder radius=1 height=1 in=g"
        alike "$tube; subtract cylinder radius=0.5 height=1 in=g" \
            "$tube; subtract cylinder radius=0.5 height=2 in=g"
        alike "group g at=$place; add box size=0.5,1,1 at=0.25,0,0 mirror=x in=g" \
            "group g at=$place; add box size=1 in=g"
    done
}

@test "a plate or wire stays, however thin" {
    alike 'add box size=1,1e-7,1 rotate=20,30,40' 'add box size=1,0.004,1 rotate=20,30,40'
    alike 'add torus radius=0.5 tube=1e-7' 'add torus radius=0.5 tube=0.004'
}

@test "-r is the true longest side, and options override the grid line" {
    local cut='add box size=100; subtract box size=100 at=50,0,0; intersect sphere radius=1 scale=3,1,1'
    near "$(sculpt "$cut" -r 60 | fact voxel)" 0.05 0.0002
    near "$(sculpt 'add box size=0.3' -r 30 | fact voxel)" 0.01 0
    near "$(sculpt "grid voxel=0.25; $BALL" | fact voxel)" 0.25 0
    near "$(sculpt "grid voxel=0.25; $BALL" -r 20 | fact voxel)" 0.1 0.001
    exits 2 'give one' sculpt "$BALL" -r 10 --voxel 0.1
}

@test "a sculpt far from the origin keeps its precision" {
    sculpt 'add sphere radius=0.5 at=500000.25,120.5,4100000.75' --voxel 0.01 -o points
    near "$(fact max points)" 500000.75,121,4100001.25 0.001
}

@test "--edits replays the history, and --heat shows the cost" {
    alike 'add sphere radius=0.3 at=0.4,0,0 mirror=x; add box size=2' \
        'add sphere radius=0.3 at=0.4,0,0 mirror=x' --edits 1
    alike 'add sphere radius=0.5' 'add sphere radius=0.5 color=#00f' --heat
    alike 'add sphere radius=0.5 around=16' 'add sphere radius=0.5 color=#ff0' --heat
}

@test "a frame is the same alone as in its sequence, and may be empty" {
    local film='frames 1-5; add sphere radius=0.5 at@1=0,0,0 at@5=1,0,0 scale@1=-1 scale@3=1'
    sculpt "$film" -r 40 -o all.%d
    for frame in 2 4; do
        sculpt "$film" -r 40 --frames $frame -o alone
        cmp <(splat-convert -f ply alone | tail -c +300) <(splat-convert -f ply all.$frame | tail -c +300)
    done
    near "$(fact splats all.2)" 0 0
    near "$(fact voxel all.5)" 0.05 0.0001
    near "$(fact max all.5)" 1.5,0.5,0.5 0.01
}

@test "threads and compression do not change the result" {
    make-sculpt clay 300 >clay.sdf
    sdf-eval -r 200 -j 1 clay.sdf -o one
    sdf-eval -r 200 -j 5 clay.sdf | cmp - one
    sdf-eval -r 200 -z lz4 clay.sdf | splat-diff --tolerance 0.001 - one
}

@test "Vulkan agrees with the native code, and with itself" {
    sculpt "$EVERY_SHAPE" --voxel 0.5 -d cpu -o native
    sculpt "$EVERY_SHAPE" --voxel 0.5 -d 0 -j 1 -o vulkan
    sculpt "$EVERY_SHAPE" --voxel 0.5 -d 0 -j 3 | cmp - vulkan
    splat-diff native vulkan
    near "$(fact splats vulkan)" "$(fact splats native)" 20
}

@test "Vulkan agrees on plain shapes with long lists, many creases and a flush cut" {
    { make-sculpt clay 150 && echo 'add box size=2,0.2,2' && echo 'subtract box size=1,0.2,1'; } >clay.sdf
    sdf-eval -r 24 -d cpu clay.sdf -o native
    sdf-eval -r 24 -d 0 -z lz4 clay.sdf -o vulkan
    splat-diff native vulkan
    near "$(fact splats vulkan)" "$(fact splats native)" 10
}

@test "edits that lie far apart in a long sculpt apply in order, and the first fault is named" {
    spread() {
        tr ';' '\n' <<<"$1" | awk '{ print; for (i = 0; i < 299; i++) print "group g" NR "-" i }'
    }
    sculpt "$EVERY_SHAPE; add sphere radius=1 at=9,0,0" --voxel 0.5 -o short
    spread "$EVERY_SHAPE; add sphere radius=1 at=9,0,0" | sdf-eval --voxel 0.5 -j 4 | splat-diff --tolerance 0.001 - short
    spread 'add box size=1,1,1; add stroke points=0,0,0 radius=0; add stroke points=0,0,0 radius=0' >bad.sdf
    refuses 'bad.sdf:301: radius is zero' sdf-eval -j 4 bad.sdf
}

@test "the last of many edits in one place shows, on any device" {
    sculpt 'add sphere radius=1 color=#f00' --voxel 0.5 -o red
    for copies in 100 9000 70000; do
        for device in cpu 0; do
            sculpt "add sphere radius=1 around=$copies; paint box size=3 color=#f00" --voxel 0.5 -d $device |
                splat-diff - red
        done
    done
}

@test "native code needs no Vulkan driver" {
    export VK_ICD_FILENAMES=/dev/null
    sculpt "$BALL" -r 20 --stats -o ball 2>stats
    grep -q '"device": "cpu' stats
    IMPASTO_VALIDATE=0 refuses 'Vulkan driver' sculpt "$BALL" -r 20 -d gpu
    IMPASTO_SIMD=mmx refuses IMPASTO_SIMD sculpt "$BALL"
}

@test "--deps names the included files, and --progress reaches the end" {
    echo 'add sphere radius=1' >part.sdf
    echo 'include file=part.sdf' >whole.sdf
    sdf-eval -r 20 whole.sdf -o whole --deps whole.d --progress 2>progress
    grep -qx 'part.sdf:' whole.d
    grep -qx 'Progress: 100%' progress
}

@test "a sculpt with no surface is an error, and leaves no file" {
    for text in '' 'paint sphere radius=1' 'add sphere radius=1; subtract sphere radius=2' \
        'add box size=1; subtract box size=1' 'add box size=1; intersect box size=1 at=3,0,0'; do
        refuses 'no surface' sculpt "$text" -r 50 -o out
        [ ! -e out ]
    done
}

@test "impossible shapes and sizes past the limits are located" {
    while IFS='|' read -r words line; do
        refuses "stdin:2: $words" sculpt "add sphere radius=1; $line" --voxel 0.1
    done <<'END'
sides is 2|add prism sides=2 radius=1 height=1
points has 5 numbers|add extrude points=0,0,1,0,1 height=1
the outline crosses itself|add extrude points=0,0,2,2,2,0,0,1 height=1
the outline crosses itself or has no area|add extrude points=0,0,1,1,2,2 height=1
radius has 2 numbers|add stroke points=0,0,0,1,0,0,2,0,0 radius=1,2
radius is zero|add stroke points=0,0,0,1,0,0 radius=0
mirror=w|add sphere radius=1 mirror=w
all frames share one voxel|grid voxel@1=1 voxel@2=2
a sculpt has a limit of 100000 frames|frames 1-200000
this passes the limit of 1000000 edits|add sphere radius=1 around=500000 mirror=x
once scaled, this passes the limits|add sphere radius=1e12 scale=1e12
this shape reaches past the limit|subtract box size=1e9 at=0,5e8,0
END
}
