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

# depths KEYS [LINE]...: of an instance of crystal, as red; 100 at z = 0.
depths() {
    scene "instance m material=crystal cell=0.4 $1" "${@:2}" | shoot -n 1 --history 0 --pass depth --frames "${FRAME:-1}"
}

@test "crystal has lit, iridescent cells where a plain face is even" {
    model m 0.1 "$BLOCK"
    scene 'instance m material=crystal cell=0.5' 'sun from=1,1,2' | shoot -n 2 --history 0
    local level
    level=$(mean g)
    near "$level" 0.4 0.3
    near "$(mean "abs(g / $level - 1) > 0.3")" 0.65 0.3
    near "$(mean 'r > 1.2 * b'),$(mean 'b > 1.2 * r')" 0.3,0.3 0.2
    scene 'instance m material=crystal cell=0.5' 'sun from=1,1,2 intensity=0' | shoot -n 2 --history 0
    near "$(mean 'r + g + b')" 0 0.0001
}

@test "cells are fixed to the model, and what is within them shifts with the eye" {
    model m 0.1 "$BLOCK"
    local sun='sun from=1,1,2'
    scene 'instance m material=crystal' "$sun" | shoot -n 2 --history 0
    mv picture first
    scene 'group g at=7.3,1.1,0' 'instance m material=crystal in=g' 'set camera in=g' "$sun" | shoot -n 2 --history 0
    near "$(apart first)" 0 0.01
    scene 'instance m material=crystal' 'set camera at=15,0,98.87' "$sun" | shoot -n 2 --history 0
    near "$(apart first)" 0.3 0.25
}

@test "a radius reveals or erodes whole cells, and leaves splats, bricks and meshes solid" {
    local kind
    for kind in splats bricks mesh; do
        case $kind in
        splats) model m 0.1 "$BLOCK" ;;
        bricks) sdf-eval --voxel 0.1 --emit bricks -o m.vq <<<"$BLOCK" ;;
        mesh) sdf-mesh m.vq | splat-convert --voxel 0.1 | splat-cluster | splat-vq -o mesh.vq && mv mesh.vq m.vq ;;
        esac
        depths 'center=0,0,0 reveal=1.25'
        near "$(mean 'abs(r - 100) < 0.2' 'd < 10'),$(mean 'r > 0' 'd > 28')" 1,0 0.001
        near "$(mean 'r > 0' 'abs(d - 20.5) < 0.5')" 0.6 0.35
        depths 'center=0,0,0 erode=1.25'
        near "$(mean 'r > 100.3 && r < 101.8' 'd < 10'),$(mean 'abs(r - 100) < 0.2' 'd > 28')" 1,1 0.001
        depths 'center=0,0,-1.5 reveal=1'
        near "$(mean 'abs(r - 100.7) < 0.6' 'd < 6')" 1 0.001
    done
}

@test "cells grow as the radius reaches them, and then settle" {
    model m 0.1 "$BLOCK"
    depths 'center=0,0,0 reveal=1.25'
    mv picture whole
    local keys='center=0,0,0 reveal@1=0 reveal@2=1.25' cover
    depths "$keys" 'frames 1-20'
    near "$(mean r)" 0 0
    FRAME=3 depths "$keys" 'frames 1-20'
    cover=$(mean 'r > 0')
    FRAME=14 depths "$keys" 'frames 1-20'
    near "$(mean 'r > 0')" "$cover + 0.15" 0.1
    near "$(apart whole)" 0 3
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
