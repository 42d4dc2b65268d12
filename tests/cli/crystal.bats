#!/usr/bin/env bats
# Crystal: its look, and the cells that come and go.

load common
load pictures

# A block that fills the picture, and whose front is at z = 0.
BLOCK='add box size=5,5,3 at=0,0,-1.5'

# scene LINE...: packs a scene with the model `m`, seen from far off along -Z, 16 pixels to a unit.
scene() {
    printf '%s\n' 'model m file=m.vq' 'camera at=0,0,100 look=0,0,0 fov=2.2915' "$@" | splat-scene
}

# depths KEYS FRAMES FILE: of an instance of crystal, at 6 frames a second; 100 at z = 0.
depths() {
    scene "instance m material=crystal cell=0.4 $1" 'frames 1-6 fps=6' \
        | splat-render -s 64x64 -n 1 --history 0 --pass depth --frames "$2" | splat-taa -f pfm -o "$3"
}

@test "crystal has lit, iridescent cells, which are fixed to the model" {
    model m 0.1 "$BLOCK"
    scene 'group g at@1=0,0,0 at@2=7.3,1.1,0' 'instance m material=crystal cell=0.5 in=g' 'set camera in=g' \
        'sun from=1,1,2 intensity@2=1 intensity@3=0' 'frames 1-3' \
        | splat-render -s 64x64 -n 8 --history 0 | splat-taa -f pfm -o 'frame%d'
    cp frame1 picture
    local level
    level=$(mean g)
    near "$level" 0.4 0.3
    near "$(mean "abs(g / $level - 1) > 0.3")" 0.65 0.3
    near "$(mean 'r > 1.2 * b'),$(mean 'b > 1.2 * r')" 0.3,0.3 0.2
    near "$(apart frame2)" 0 "0.25 * $level"
    cp frame3 picture
    near "$(mean 'r + g + b')" 0 0.0001
}

@test "a radius erodes whole cells, and leaves splats, bricks and meshes solid" {
    model splats 0.1 "$BLOCK"
    sdf-eval --voxel 0.1 --emit bricks -o bricks <<<"$BLOCK"
    sdf-mesh bricks | splat-convert --voxel 0.1 | splat-cluster | splat-vq -o mesh
    local kind
    for kind in splats.vq bricks mesh; do
        cp "$kind" m.vq
        depths 'center=0,0,0 erode=1.25' 1 picture
        near "$(mean 'r > 100.3 && r < 101.8' 'd < 10'),$(mean 'abs(r - 100) < 0.2' 'd > 28')" 1,1 0.001
        near "$(mean 'r > 100.2' 'abs(d - 20) < 0.5')" 0.5 0.4
    done
}

@test "cells grow as a radius reveals them, and then settle" {
    model m 0.1 "$BLOCK"
    depths 'center=0,0,0 reveal@1=0 reveal@2=1.25' 1-6 'frame%d'
    cp frame1 picture
    near "$(mean r)" 0 0
    cp frame2 picture
    local growing
    growing=$(mean 'r > 0')
    cp frame6 picture
    near "$(mean 'r > 0')" "$growing + 0.06" 0.055
    near "$(mean 'abs(r - 100) < 0.2' 'd < 10'),$(mean 'r > 0' 'd > 28')" 1,0 0.001
    near "$(apart frame5)" 0 3
}

@test "shadows of suns and lamps follow the cells, also where light passes no face of the model" {
    model m 0.1 "$BLOCK"
    local light
    for light in 'sun from=1,2,0' 'lamp at=5,10,0 intensity=140'; do
        scene 'instance m material=crystal cell=0.15 at=2.5,5,1.5 center=2.5,5,0 reveal=0.55' "$light" \
            'ground at=0,0,0 color=#fff' 'camera at=0,4,0 look=0,0,0 fov=53' | shoot -n 1 --history 0
        near "$(mean r 'd < 5')" 0 0.001
        near "$(mean 'r > 0.3' 'd > 28')" 1 0.001
    done
}

@test "a frame of crystal alone is that frame of the film" {
    model m 0.1 "$BLOCK"
    scene 'instance m material=crystal center=0,0,0 reveal@1=0 reveal@6=2' 'sun from=1,1,2' 'frames 1-6' >film
    splat-render -s 64x64 -n 1 --history 2 film | splat-taa -o 'all%d.png'
    splat-render -s 64x64 -n 1 --history 2 --frames 5 film | splat-taa -o alone.png
    cmp all5.png alone.png
    run ! cmp -s all4.png alone.png
}

@test "an unknown material and impossible crystal are refused at their line" {
    model m 0.5 "$BLOCK"
    local keys message
    while IFS='|' read -r keys message; do
        printf '%s\n' 'model m file=m.vq' "instance m $keys" >bad.scene
        run -1 splat-scene bad.scene -o pack
        [[ $output == *"bad.scene:2: "*"$message"* ]]
    done <<'END'
material=cristal|crystal
reveal=2|add material=crystal
material=crystal center=0,0,0|add reveal= or erode=
material=crystal erode=-1|erode
material=crystal cell=0.0001|limit
END
}
