#!/usr/bin/env bats
# splat-bake, and what splat-render makes of its result.

load common
load pictures

# bake LINE...: writes the file `baked`.
bake() {
    printf '%s\n' "$@" | splat-scene | splat-bake -o baked
}

# The same few lights serve most tests, since each new set costs a compilation.
DAY=('sun from=1,2,1 intensity=2' sky)
# From far above, 16 pixels to a unit: x is X, and y is -Z.
ABOVE='camera at=0,1000,0 look=0,0,0 fov=0.22918'

@test "a glowing ball lights the ground by the inverse square law, however small it is" {
    model ball 0.002 'add sphere radius=0.02 color=#fff glow=2500'
    bake 'model ball file=ball.vq' 'instance ball at=0,1.5,0' 'ground at=0,0,0 color=#555' \
        'sky intensity=0' 'probes at=0,0.3,0 size=4,0.6,4 spacing=0.25' "$ABOVE"
    shoot <baked
    near "$(mean 'abs(r / 0.0908 * (2.25 + d * d / 256) ^ 1.5 / 1.5 - 1)' 'd > 7 && d < 24')" 0 0.15
}

@test "the sky is counted once, within a box, in its fade and beyond it" {
    bake 'ground at=0,0,0 color=#bcbcbc' 'sky color=#f80' 'probes size=1,1,1 spacing=0.3' "$ABOVE"
    shoot <baked
    near "$(mean 'abs(r - 0.5) > 0.03 || b > 0.01')" 0 0
}

@test "a panorama lights the probes from its own side" {
    paint sky.pfm 32 16 'u < 0.5' 0 'u > 0.5'
    model ball 0.05 'add sphere radius=1 color=#fff'
    splat-bake -e 'sky file=sky.pfm' -e 'probes size=2,2,2 spacing=0.5' -e 'camera at=0,0,5' ball.vq | shoot
    near "$(mean 'r - b' 'd < 22 && x < -12'),$(mean 'b - r' 'd < 22 && x > 12')" 0.57,0.57 0.12
}

@test "a red wall reddens the ground unless it moves, and is lit by the ground either way" {
    model wall 0.04 'add box size=0.2,2,4 at=-1.1,1,0 color=#f00'
    for keys in '' 'at@1=0,0,0 at@2=0,0,1'; do
        bake 'model wall file=wall.vq' "instance wall $keys" 'ground at=0,0,0 color=#fff' "${DAY[@]}" \
            'probes at=0,1,0 size=2,2,2 spacing=0.5' "$ABOVE"
        shoot <baked
        bled+=("$(mean 'r - b' 'x > -9 && x < -5 && abs(y) < 8')")
        shoot -n 1 --history 0 -e 'camera at=3,1,0 look=0,1,0 fov=10' <baked
        lit+=("$(mean r)")
    done
    near "${bled[0]},${bled[1]}" 1,0 0.25
    # The sun gives it 0.82, the sky 0.5, and the ground half of 2.63, or more with the wall's own.
    near "${lit[0]},${lit[1]}" 2.7,2.63 0.2
}

@test "no light passes a wall that is far thinner than the spacing, or under it" {
    model hut 0.015 'add box size=2,2,2 hollow=0.04 color=#bbb'
    for turn in 0,45,0 10,30,5; do
        bake 'model hut file=hut.vq' "instance hut at=0.03,0.6,0.1 rotate=$turn" 'ground at=0,0,0 color=#bbb' \
            "${DAY[@]}" 'probes at=0,0.8,0 size=2.6,2,2.6 spacing=0.35'
        shoot -n 8 --history 0 -e 'camera at=-0.3,0.7,-0.2 look=1,0.8,1 fov=130' <baked
        near "$(mean r)" 0 0.002
    done
}

@test "bounces add up in a closed room, whose walls are as bright where probes lie in them" {
    model room 0.05 'add box size=3,3,3 hollow=0.4 color=#bcbcbc glow=1'
    splat-bake -e 'sky intensity=0' -e 'probes size=3,3,3 spacing=0.6' room.vq \
        | shoot -e 'camera at=0,0,0.5 look=0,0,-1 fov=50'
    near "$(mean r),$(mean 'abs(r - 1) > 0.1')" 1,0 0.05
}

@test "creases, contacts and painted shade show on a coarse lattice" {
    local floor='add box size=2,0.2,2 at=0,-0.1,0 color=#888' sphere='add sphere radius=0.3 at=0,0.3,0 color=#888'
    local view=("${DAY[@]}" 'set sun intensity=0.001' 'probes size=4,2,4 spacing=2' 'camera at=0,0.4,3 look=0,0.1,0 fov=16')
    model both 0.02 "$floor"$'\n'"$sphere"
    model floor 0.02 "$floor"
    model ball 0.02 "$sphere"
    model shaded 0.02 "$floor"$'\n''paint sphere radius=0.3 color=#888 shade=0.6'
    for lines in 'both' 'floor ball' 'shaded'; do
        scene=()
        for name in $lines; do
            scene+=("model $name file=$name.vq" "instance $name")
        done
        bake "${scene[@]}" "${view[@]}"
        shoot <baked
        shares+=("$(mean "r / $(mean r 'abs(x) > 28 && y > -9 && y < -8')" 'abs(x) < 8 && y > -9 && y < -8')")
    done
    near "${shares[0]},${shares[2]}" 0.4,0.4 0.1
    near "${shares[1]}" 0.6 0.2
}

@test "the probes turn with a turntable" {
    model lamp 0.05 $'add sphere radius=0.3 at=1,0.6,0 glow=9\nadd sphere radius=0.3 at=-1,0.6,0'
    splat-bake -e 'ground at=0,0,0 color=#888' -e 'sky intensity=0' -e 'probes size=4,1,4 spacing=0.4' -e "$ABOVE" lamp.vq \
        | shoot --turntable 4 --frames 2 -n 16 --history 0
    near "$(mean 'r < 0.05' 'abs(x) < 8 && y > 22 && y < 26'),$(mean 'r > 0.03' 'y < -22')" 0,0 0
}

@test "a scene bakes to the same bytes on any threads, and baking again replaces the bake" {
    model ball 0.05 "$BALL"
    splat-bake -j1 -e 'sky intensity=0' -e 'probes size=2,2,2 spacing=0.5' ball.vq -o one
    splat-bake -j3 -e 'sky intensity=0' -e 'probes size=2,2,2 spacing=0.5' <ball.vq | cmp - one
    [ "$(fact probes one),$(fact atlas_bytes one)" = 512,1280 ]
    splat-bake -z lz4 -e 'set probes spacing=0.25' --progress one -o two 2>progress
    [ "$(fact probes two),$(fact occlusion_bytes two)" = "1728,$((4 * $(fact stored_splats ball.vq)))" ]
    [ "$(grep -c '^Progress: ' progress)" -gt 5 ]
}

@test "sequences and bricks come through a bake whole" {
    sdf-eval --voxel 0.1 <<<$'frames 1-3\nadd sphere radius@1=0.5 radius@3=1' | splat-cluster -o growing
    sdf-eval --voxel 0.1 --emit bricks <<<'add box size=1,1,1 at=1,0,0' -o bricks
    printf '%s\n' 'model a file=growing' 'model b file=bricks' 'instance a' 'instance b' 'frames 1-3' \
        'sky intensity=0' 'probes size=1,1,1 spacing=1' | splat-scene -o plain
    splat-bake plain -o baked
    for scene in plain baked; do
        splat-render -s 32x32 -n 1 --history 0 --pass depth "$scene" | splat-taa -f pfm >"$scene.pfm"
    done
    cmp plain.pfm baked.pfm
}

@test "too many probes are refused at once, with a spacing that fits" {
    echo 'probes size=100,50,100 spacing=0.01' >big.scene
    refuses 'big.scene:1: the scene passes the limit' splat-scene big.scene
    # shellcheck disable=SC2154 # bats sets it
    echo "set probes $(grep -o 'spacing=[0-9.]*' <<<"$stderr")" >>big.scene
    splat-scene big.scene -o fits
    refuses 'would fit' splat-bake -e 'set probes spacing=0.4' fits -o baked
    [ ! -e baked ]
}

@test "a scene that is cut short is not baked" {
    model ball 0.1 "$BALL"
    head -c -30 ball.vq >short
    refuses 'cut short' splat-bake short -o baked
    refuses 'set TMPDIR' env TMPDIR=missing splat-bake ball.vq -o baked
    [ ! -e baked ]
}
