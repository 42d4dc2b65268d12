#!/usr/bin/env bats
# Rendering bricks. The ball is 1 in radius, and from 4 away at 64 pixels its outline is 30.8 pixels
# from the middle; from 8 away, 15.

load common
load pictures

FRONT='camera at=0,0,4 look=0,0,0'
FAR='camera at=0,0,8 look=0,0,0'
ONE=(-n 1 --history 0)
ALBEDO=(-n 32 --pass albedo)

# bricks NAME VOXEL SCULPT: writes NAME.bricks.
bricks() {
    sdf-eval --voxel "$2" --emit bricks -o "$1.bricks" <<<"$3"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" && bricks ball 0.02 'add sphere radius=1 color=#fff' \
        && model ball 0.02 'add sphere radius=1 color=#fff'
}

# balls LINE...: a packed scene that may show the ball as `bricks` and as `splats`.
balls() {
    printf '%s\n' "model bricks file=$BATS_FILE_TMPDIR/ball.bricks" \
        "model splats file=$BATS_FILE_TMPDIR/ball.vq" "$@" | splat-scene
}

@test "a ball of ten voxels has its true depths and normals" {
    bricks coarse 0.2 'add sphere radius=1'
    local k='(119.426 ^ 2)' depth
    depth="(4 - sqrt(16 - 15 * (1 + d * d / $k))) / (1 + d * d / $k)"
    shoot -e "$FRONT" "${ONE[@]}" --pass depth <coarse.bricks
    near "$(mean "abs(r - $depth) > 0.025" 'd < 26')" 0 0
    shoot -e "$FRONT" "${ONE[@]}" --pass normal <coarse.bricks
    near "$(mean "abs(r - x * $depth / 119.426)" 'd < 26')" 0 0.004
}

@test "a box keeps its creases, close up" {
    bricks box 0.15 'add box size=1.2,4,1.2 rotate=0,45,0'
    shoot -e "$FRONT" "${ONE[@]}" --pass normal <box.bricks
    near "$(mean 'abs(r - (x > 0 ? 0.7071 : -0.7071))' 'abs(x) < 18')" 0 0.01
}

@test "a sheet thinner than a voxel has no holes, near or far" {
    bricks sheet 0.02 'add box size=3,3,0.002 rotate=25,35,10 color=#fff'
    for camera in 'at=0,0,0.5' 'at=0,0,4' 'at=0,0,-4' 'at=0,0,12'; do
        shoot -e "camera $camera look=0,0,0" -n 8 --history 0 --pass albedo <sheet.bricks
        near "$(mean r 'd < 8')" 1 0.0001
    done
}

@test "a thin sheet faces whoever looks at it" {
    bricks sheet 0.02 'add box size=3,3,0.015 rotate=25,0,0'
    shoot -e "$FRONT" "${ONE[@]}" --pass normal <sheet.bricks
    near "$(mean 'abs(b - 0.9063)' 'd < 28')" 0 0.001
}

@test "wires keep their coverage in the distance" {
    seq -0.9 0.2 0.9 | awk '{ print "add capsule from=" $1 ",-1,0 to=" $1 + 0.1 ",1,0.3",
        "radius=0.02 color=#fff" }' | sdf-eval --voxel 0.005 --emit bricks -o wires.bricks
    for away in 10 40 160; do
        shoot -e "camera at=0,0,$((away * 2)) look=0,0,0 fov=15" -n 128 --pass albedo <wires.bricks
        near "$(mean "r * 4096 * ($away / 121.53) ^ 2")" 0.82 0.08
    done
}

@test "coarser levels take over in the distance, and keep the size and the mean colour" {
    { echo 'add sphere radius=1 color=#fff' && seq -1 0.074 1 \
        | awk '{ print "paint box size=0.037,3,3 color=#000 at=" $1 ",0,0" }'; } \
        | sdf-eval --voxel 0.01 --emit bricks -o striped.bricks
    shoot -e 'camera at=0,0,40 look=0,0,0' "${ONE[@]}" --pass lod <striped.bricks
    near "$(mean r 'd < 2')" 5.5 1
    shoot -e 'camera at=0,0,40 look=0,0,0' "${ONE[@]}" --pass albedo <striped.bricks
    near "$(mean 'abs(r - 0.5)' 'd < 2')" 0 0.12
    shoot -e 'camera at=0,0,40 look=0,0,0' "${ALBEDO[@]}" <striped.bricks
    near "$(mean 'r * 4096')" '0.5 * 3.1416 * 2.987 ^ 2' 0.8
}

@test "bricks are placed, lit and shadowed as splats are" {
    for light in 'sun from=1,2,1' sky 'lamp at=2,3,2 intensity=10'; do
        for kind in splats bricks; do
            balls "instance $kind scale=1,-0.5,0.7 rotate=20,30,40 tint=#fc8" 'ground color=#ccc' \
                "instance $kind at=0.5,1,0.5 scale=0.3" "$light" 'camera at=0,2,5 look=0,0,0' | shoot
            cp picture "$kind"
        done
        near "$(apart splats)" 0 0.012
    done
}

@test "a lamp leaves no acne on fine bricks" {
    bricks fine 0.003 'add sphere radius=1 color=#fff'
    shoot -e 'camera at=0,0,1.2 look=0,0,0' -e 'lamp at=0.2,0,1.1 intensity=0.1' -n 4 --history 0 \
        <fine.bricks
    near "$(mean 'r < 0.2')" 0 0
}

@test "bricks and splats hide each other" {
    balls 'instance bricks at=-0.5,0,0 tint=#f00' 'instance splats at=0.5,0,0 tint=#0f0' "$FAR" \
        | shoot "${ONE[@]}" --pass albedo
    near "$(mean r 'x < -1 && d < 10')" 1 0
    near "$(mean g 'x > 1 && d < 10')" 1 0
}

@test "the nearest of thousands of instances wins" {
    mapfile -t row < <(seq 3000 | awk '{ print "instance bricks tint=#f00 at=0,0," $1 * -0.01 }')
    balls "${row[@]}" 'instance bricks tint=#0f0' "$FRONT" | shoot "${ONE[@]}" --pass albedo
    near "$(mean g 'd < 28')" 1 0
}

@test "opacity counts once, of an instance or of a material, and shows what is inside" {
    balls 'instance bricks opacity=0.25' "$FRONT" | shoot "${ALBEDO[@]}"
    near "$(mean r 'd < 28')" 0.25 0.01
    bricks pair 0.04 'add sphere radius=1 color=#f00 opacity=0.5
add sphere radius=1 at=0,0,-2.5 color=#f00 opacity=0.5
add box size=6,6,0.2 at=0,0,-4 color=#0f0'
    shoot -e "$FRONT" "${ALBEDO[@]}" <pair.bricks
    near "$(mean r 'd < 28')" 0.5 0.01
    near "$(mean g 'd < 28')" 0.5 0.01
}

@test "a camera inside a solid sees out of it" {
    balls 'instance bricks tint=#f00' 'instance bricks at=0,0,-4 tint=#0f0' \
        'camera at=0,0,0 look=0,0,-1' | shoot "${ONE[@]}" --pass albedo
    near "$(mean r)" 0 0
    near "$(mean g 'd < 28')" 1 0
}

@test "a lens blurs bricks as it does splats" {
    for kind in splats bricks; do
        balls "instance $kind" "$FAR aperture=0.6 focus=4" | shoot "${ALBEDO[@]}"
        cp picture "$kind"
    done
    near "$(mean r 'd > 16 && d < 17')" 0.27 0.12
    near "$(apart splats)" 0 0.015
}

@test "fuzz feathers an outline over its width, and leaves the core opaque" {
    balls 'instance bricks fuzz=0.8' "$FAR" | shoot "${ALBEDO[@]}"
    near "$(mean r 'd < 7')" 1 0.001
    near "$(mean r 'abs(d - 12) < 0.5')" 0.875 0.06
    near "$(mean r 'abs(d - 15) < 0.5')" 0.5 0.06
    near "$(mean r 'abs(d - 18.2) < 0.5')" 0.125 0.06
    near "$(mean r 'd > 23')" 0 0
}

@test "fuzzy things overlap softly, and do not shade themselves" {
    balls 'instance bricks at=-0.5,0,0 tint=#f00 fuzz=0.4' \
        'instance bricks at=0.5,0,0 tint=#0f0 fuzz=0.4' "$FAR" | shoot "${ALBEDO[@]}"
    near "$(mean r 'x > 0 && x < 2 && abs(y) < 4')" 0.3 0.15
    balls 'instance bricks fuzz=0.4' 'sun from=0,0,1' "$FAR" | shoot
    near "$(mean r 'd < 4')" 0.98 0.03
}

@test "fuzz can be keyed from nothing, and wider than the model" {
    balls 'instance bricks' "$FAR" | shoot "${ONE[@]}"
    mv picture hard
    balls 'instance bricks fuzz@1=0 fuzz@2=1e9' 'frames 1-2' "$FAR" >keyed.pack
    shoot "${ONE[@]}" --frames 1 <keyed.pack
    cmp hard picture
    shoot "${ALBEDO[@]}" --frames 2 <keyed.pack
    near "$(mean r 'abs(d - 18) < 1')" 0.25 0.2
    refuses 'fuzz' balls 'instance bricks fuzz=-1'
}

@test "a frame of a sequence is the same bytes alone, packed, and on any number of threads" {
    bricks clay 0.05 'frames 1-3
add sphere radius=0.5 at@1=-1,0,0 at@3=1,0,0
add box size=0.5,0.5,0.5 blend=0.2'
    local fuzzy=(-s 64x64 -n 2 --history 0 -e 'set instance fuzz=0.2' -e "$FRONT")
    splat-render "${fuzzy[@]}" clay.bricks | splat-taa -f pfm -o %04d.pfm
    shoot "${fuzzy[@]}" --frames 3 -j 1 <clay.bricks
    cmp 0003.pfm picture
    printf '%s\n' 'model clay file=clay.bricks' 'instance clay' 'frames 1-3' | splat-scene \
        | shoot "${fuzzy[@]}" --frames 3 -j 5
    cmp 0003.pfm picture
    run ! cmp -s 0001.pfm picture
}

@test "bricks that are cut short are refused" {
    head -c 100000 "$BATS_FILE_TMPDIR/ball.bricks" >short.bricks
    refuses short.bricks splat-render short.bricks -o frames
    [[ ! -e frames ]]
}

@test "a frame with no surface shows nothing" {
    bricks gone 0.1 'frames 1-2
add sphere radius=0.5
subtract sphere radius@1=0.1 radius@2=1'
    shoot -e "$FRONT" "${ONE[@]}" --pass albedo --frames 2 <gone.bricks
    near "$(mean r)" 0 0
}

@test "moving bricks leave no trail" {
    balls 'instance bricks at@1=-2,0,0 at@9=0,0,0' 'frames 1-9' "$FAR" | shoot --pass albedo --frames 9
    near "$(mean r 'd < 13')" 1 0.001
    near "$(mean r 'd > 17')" 0 0.001
}
