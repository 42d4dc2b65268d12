#!/usr/bin/env bats
# Where effects meet the rest of the renderer.

load common
load pictures

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    model ball 0.1 'add sphere radius=1'
}

# scene LINE...: the text of one that has the ball to hand.
scene() {
    printf '%s\n' "model ball file=$BATS_FILE_TMPDIR/ball.vq" "$@"
}

@test "a bake leaves no shadow of what has dissolved or been eroded" {
    scene 'ground color=#fff at=0,0,0' sky 'probes at=0,1,0 size=3,2,3 spacing=0.7' \
        'instance ball at=0,1,0 dissolve=1' 'instance ball at=0,1,0 material=crystal erode=5' \
        'camera at=0,6,0.01 look=0,0,0' | splat-scene | splat-bake | shoot -n 4 --history 0
    near "$(mean r 'd < 12')" 1 0.02
}

@test "short rays in a baked world take nothing from beside its portal, or from earlier frames" {
    scene 'instance ball at=0,0,-1.2 scale=0.96' 'instance ball at@1=9,0,0 at@2=9,1,0' sky \
        'probes at=0,0,0 size=4,4,4 spacing=1' >beyond.scene
    scene 'world beyond file=beyond.scene' 'portal beyond size@1=3,5 size@2=1,5' sky \
        'probes size=1,1,1 spacing=1' 'camera at=0,0,0.6 look=0,0,-1 fov=130' 'frames 1-2' \
        | splat-scene | splat-bake -o baked
    splat-render -s 48x48 --history 0 baked | splat-taa -f pfm -o %d.pfm
    shoot -s 48x48 --history 0 --frames 2 baked
    cmp picture 2.pfm
}

@test "the walls of a crystal's cells shade a sun that shines through a portal" {
    scene 'sun from=0,1,-1 size=0' \
        'instance ball at=0,2.75,-2 material=crystal cell=0.15 reveal=0.5' >beyond.scene
    from_above 'world beyond file=beyond.scene' 'portal beyond at=0,0.75,0 size=3,1.5' 'sky intensity=0'
    near "$(mean r 'abs(x) < 3 && abs(y + 12) < 3'),$(mean r 'abs(x - 17) < 3 && abs(y + 12) < 3')" 0,0.707 0.06
}

@test "shadow maps are no finer than floats, however far an instance has shrunk" {
    scene 'instance ball' 'instance ball at=1,1,2 scale=1e-11' 'sun from=1,2,1' sky \
        'camera at=0,0,1.5 look=0,0,0' | splat-scene | shoot -n 1 --history 0
    above "$(mean r)" 0.2
}
