#!/usr/bin/env bats
# Scenes of many instances, packed by splat-scene: placing, the lens, and films.

load common
load pictures

ONCE=(-n 1 --history 0)
# One unit is 10 pixels, with no perspective to speak of.
FAR='camera at=0,0,1000 look=0,0,0 fov=0.36669'

# scene LINE...: packs those lines, after one that names a white ball of radius 1.
scene() {
    [ -f ball.vq ] || model ball 0.04 'add sphere radius=1 color=#fff'
    printf '%s\n' 'model ball file=ball.vq' "$@" >shot.scene
    splat-scene shot.scene
}

@test "instances are placed, grouped and tinted" {
    scene 'instance ball in=arm at=2,0,0 scale=0.5 tint=#f00' 'group arm rotate=0,0,90' \
        'instance ball at=-2,-1,0 tint=#00f' "$FAR" | shoot --pass albedo
    near "$(mean y 'r > 0.5')" 20 0.3
    near "$(mean x 'b > 0.5')" -20 0.3
    near "$(mean 'r * 4096')" '3.1416 * 25' 10
}

@test "a stretched or mirrored instance keeps a true outline and true normals" {
    scene 'instance ball scale=-3,0.5,1' "$FAR" | shoot --pass normal
    near "$(mean '(r * r + g * g + b * b > 0.25) * 4096')" '3.1416 * 30 * 5' 40
    # On the axis, x = 1.5 of an ellipse with half-axes 3 and 1.
    near "$(mean 'r / b' 'abs(x - 15) < 1 && abs(y) < 1')" 0.192 0.03
}

@test "the last of 70,000 instances shows" {
    awk 'BEGIN { for (i = 0; i < 69999; i++) print "instance ball at=" i % 300 - 150 "," int(i / 300) - 120 ",-9 scale=0.4" }' >crowd
    scene 'include file=crowd' 'instance ball tint=#f00' "$FAR" | shoot "${ONCE[@]}" --pass albedo
    near "$(mean 'r - g' 'd < 8')" 1 0.001
}

@test "a crowd far off covers what it would cover near by" {
    awk 'BEGIN { for (i = 0; i < 1600; i++) print "instance ball at=" (i % 40) * 0.173 - 3.4 "," int(i / 40) * 0.173 - 3.4 ",0 scale=0.04" }' >crowd
    scene 'include file=crowd' "$FAR" | shoot --pass albedo
    near "$(mean r)" '3.1416 * (0.04 / 0.173) ^ 2' 0.05
}

@test "opacity is the share that a whole instance hides" {
    scene 'instance ball opacity=0.4' "$FAR" | shoot --pass albedo
    near "$(mean r 'd < 8')" 0.4 0.01
    scene 'instance ball opacity=0.4' 'instance ball at=0,0,-3 opacity=0.5' "$FAR" | shoot --pass albedo
    near "$(mean r 'd < 8')" 0.7 0.02
    model glass 0.04 'add sphere radius=1 color=#fff opacity=0.25'
    shoot --pass albedo -e "$FAR" <glass.vq
    near "$(mean r 'd < 8')" 0.25 0.01
}

@test "unlit shows an instance's own colours" {
    scene 'instance ball unlit=1 tint=#bcbcbc' 'sun from=1,0,0 intensity=9' "$FAR" | shoot "${ONCE[@]}"
    near "$(mean 'abs(r - 0.503)' 'd < 8')" 0 0.003
}

@test "a lens spreads a small light over an even disc, and keeps what is in focus" {
    # The blur's radius is 0.335 / 2 / 2 of 119.4 pixels.
    scene 'instance ball scale=0.05 unlit=1' 'camera at=0,0,4 look=0,0,0 focus=2 aperture=0.67' 'sky intensity=0' | shoot -n 256
    near "$(mean r 'd < 7')" "$(mean r 'd > 7 && d < 8.5')" 0.004
    near "$(mean r 'd < 7')" '(1.49 / 10) ^ 2' 0.006
    near "$(mean r 'd > 14')" 0 0.0001
    scene 'instance ball scale=0.3 unlit=1' 'camera at=0,0,4 look=0,0,0 aperture=0.67' 'sky intensity=0' | shoot
    near "$(mean r 'd > 11')" 0 0.001
}

@test "an open shutter smears what moves, by its share of the frame" {
    scene 'instance ball scale=0.3 unlit=1 at@1=-8,0,0 at@3=8,0,0' "$FAR shutter=0.5" 'sky intensity=0' \
        'frames 1-3' | shoot --frames 2 -n 64
    near "$(mean r 'abs(x) < 15 && abs(y) < 1')" '6 / 40' 0.025
    near "$(mean r 'abs(x) > 25')" 0 0
}

@test "a ground lies under the lowest point, and without a colour shows only shadows" {
    scene 'instance ball at=0,3,0' 'ground color=#fff' 'camera at=3,7,0 look=3,0,0' | shoot "${ONCE[@]}" --pass depth
    near "$(mean r 'd < 3')" 5 0.03
    scene 'instance ball' ground 'sky intensity=1' 'sun from=-1,1,0 intensity=4.243' 'camera at=2,20,0 look=2,0,0' | shoot
    near "$(mean r 'x > 24')" 1 0.03
    near "$(mean r 'abs(x + 1) < 2 && abs(y) < 2')" 0.23 0.03
}

film() {
    scene 'instance ball at@1=-1,0,0 at@12=1,0,0' 'instance ball at=0,0,-3' 'ground color=#888' 'frames 1-12' \
        'camera at@1=0,2,9 at@12=2,2,9 shutter=0.5' 'camera at=9,1,0 start=7 aperture=0.2' >film
}

@test "a frame is the same bytes alone, in a chunk, in its own stream or in the whole film" {
    film
    local render=(splat-render -s 48x32 -n 2 --history 3)
    "${render[@]}" film | splat-taa -o whole.%d.pfm
    "${render[@]}" --frames 2,6-8,12 film | splat-taa -o part.%d.pfm
    "${render[@]}" --frames 6-8 -o stream.%d film
    for frame in 2 6 7 8 12; do
        cmp "whole.$frame.pfm" "part.$frame.pfm"
    done
    for frame in 6 7 8; do
        splat-taa -f pfm "stream.$frame" | cmp - "whole.$frame.pfm"
    done
    run ! cmp -s whole.5.pfm whole.6.pfm
}

@test "a turntable comes round, about the scene's centre" {
    scene 'instance ball at=2,0,0 scale=0.5 tint=#f00' 'instance ball at=-1,0,0 scale=0.5 tint=#00f' "$FAR" >pair
    shoot --pass albedo --turntable 4 --frames 3 -n 32 <pair
    near "$(mean x 'r > 0.5')" -10 0.4
    near "$(mean x 'b > 0.5')" 20 0.4
    splat-render -s 8x8 --turntable 5 pair | splat-info --json | grep -q '"frames": 5'
}

# area FRAME: of what that frame of standard input shows, in square units.
area() {
    shoot --pass albedo -n 8 --history 0 --frames "$1" -e "$FAR"
    mean 'r * 40.96'
}

@test "a sequence loops, or shows the frame that it is told to" {
    model grow 0.05 'frames 1-3
add box size@1=1,1,1 size@3=3,3,1 color=#fff'
    scene 'model grow file=grow.vq' 'instance grow' 'frames 1-8' >loops
    near "$(area 3 <loops)" 9 1
    near "$(area 8 <loops)" 4 0.7
    scene 'model grow file=grow.vq' 'instance grow frame@1=3 frame@3=1' 'frames 1-3' >backwards
    near "$(area 1 <backwards)" 9 1
    near "$(area 3 <backwards)" 1 0.4
}

@test "a sequence that skips frames gives those that it has" {
    printf '%s\n' 'frames 1-9' 'add sphere radius@1=1 radius@9=2' | sdf-eval -r 16 --frames 1-9x4 \
        | splat-cluster | splat-render -s 8x8 | splat-taa -o f%d.png
    [ "$(echo f*.png)" = 'f1.png f5.png f9.png' ]
}

@test "a late frame of a film decodes only the shapes that it shows" {
    printf '%s\n' 'frames 1-40' 'add sphere radius@1=1 radius@40=2' >swell.sdf
    sdf-eval -r 16 --frames 1-40x3 swell.sdf | splat-cluster -z lz4 -o swell
    scene 'model swell file=swell' 'instance swell' 'frames 1-40' >pack
    local render=(splat-render -s 16x16 -n 1 --history 2)
    "${render[@]}" pack | splat-taa --frames 32 -o whole.pfm
    for input in swell pack; do
        "${render[@]}" --frames 32 --stats $input 2>stats | splat-taa -f pfm | cmp - whole.pfm
        # Frames 30 to 32 show the shapes of 28 and 31; the pack also has the ball.
        (($(grep -oP '"models_decoded": \K\d+' stats) <= 3))
    done
}

@test "a packed scene stores a model once, needs no other file, and can still be changed" {
    scene 'instance ball' >once
    scene 'model twin file=./ball.vq' 'instance twin' 'instance ball at=3,0,0' >twice
    near "$(wc -c <twice)" "$(wc -c <once)" 200
    mkdir elsewhere
    (cd elsewhere && splat-scene ../shot.scene) | cmp - twice
    rm ball.vq shot.scene
    shoot "${ONCE[@]}" --pass albedo -e 'set twin tint=#0f0' -e "$FAR" <twice
    near "$(mean 'g - r' 'd < 8')" 1 0.001
}

@test "-e can bring in a model, whose file the stream does not name" {
    scene >empty
    splat-render -s 64x64 "${ONCE[@]}" --pass albedo -e 'model more file=ball.vq' -e 'instance more' -e "$FAR" empty >frames
    run ! grep -q ball.vq frames
    splat-taa -f pfm -o picture frames
    near "$(mean r 'd < 8')" 1 0.001
}

@test "nor does it name a cookie, or a file with spaces about it" {
    scene >empty
    paint 'secret one' 2 2 1 1 1
    cp 'secret one' secret
    splat-render -s 8x8 "${ONCE[@]}" -e 'spot cookie=secret angle=20' -e 'sky FILE = "secret one" bounce=1' empty \
        | splat-info >info
    grep -F "'spot cookie=... angle=20' -e 'sky FILE=... bounce=1'" info
}

@test "the automatic camera shows the whole of a single splat" {
    printf '%s\n' ply 'format ascii 1.0' 'element vertex 1' 'property float '{x,y,z} end_header '1 2 3' \
        | splat-convert | splat-cluster | shoot --pass albedo
    near "$(mean 'r > 0.1' 'd < 3')" 1 0
    near "$(mean r 'd > 31')" 0 0
}

@test "a scene may hold nothing but a sky" {
    echo 'sky color=#f00 ground=#00f' | splat-scene | shoot -e 'camera at=0,0,1'
    near "$(mean r 'y > 2')" 1 0.01
    near "$(mean b 'y < -2')" 1 0.01
}

@test "Make packs a scene again when a model changes, whatever the model is called" {
    # shellcheck disable=SC2016 # the dollar is part of the name
    local name='a b#$c=d%.vq'
    model ball 0.2 "$BALL"
    cp ball.vq "$name"
    echo "model ball file=\"$name\"" >shot.scene
    printf 'pack: shot.scene\n\tsplat-scene --deps pack.d -o $@ shot.scene\n-include pack.d\n' >Makefile
    make -s
    make -q
    touch -d '1 minute' "$name"
    run -1 make -q
}

@test "a fault in a scene is given its file and line" {
    refuses "shot.scene:2: there is no model 'bal'; did you mean ball?" scene 'instance bal'
    refuses 'shot.scene:2: gone.vq: cannot open' scene 'model gone file=gone.vq'
    sdf-eval -r 10 -o points <<<"$BALL"
    refuses 'shot.scene:2: points: a points stream; run it through splat-cluster' scene 'model raw file=points'
    refuses 'shot.scene:3: at frame 2 the camera' scene 'frames 1-3' 'camera at@1=-1,0,0 at@3=1,0,0 look=0,0,0'
    refuses 'limit of 64' scene 'include file=cycle' <<<"$(echo 'include file=cycle' | tee cycle)"
    refuses 'splat-scene' splat-render shot.scene
}

@test "a packed scene or a model in it that is cut short is refused" {
    film
    head -c -1 film >short
    refuses 'cut short' splat-render -s 8x8 --frames 1 -o frames short
    head -c -1 ball.vq >short.vq
    refuses 'short.vq: cut short' scene 'model short file=short.vq'
    [ ! -e frames ]
}

@test "what is given to the wrong stage is told what that stage reads" {
    refuses "stdin:1: no line of a scene starts with 'add'; it belongs in a sculpt, for sdf-eval" splat-scene <<<"$BALL"
    refuses 'it belongs in a scene, for splat-scene' sdf-eval <<<'model ball file=ball.vq'
    scene >pack
    refuses 'a scene stream, but this stage reads bricks, clusters or model;' scene 'model whole file=pack'
    refuses 'this stage reads points, clusters or model;' splat-convert pack
}

@test "a scene from a script that wrote nothing is refused" {
    refuses 'stdin: it is empty' splat-scene </dev/null
}

@test "a packed scene holds the frames that it does not show, for changes that do" {
    model grow 0.1 'frames 5-8
add box size@5=1,1,1 size@8=4,4,1 color=#fff'
    scene 'model grow file=grow.vq' 'instance grow' 'frames 5-6' >short
    scene 'model grow file=grow.vq' >unused
    local render=(splat-render -s 16x16 "${ONCE[@]}" -e "$FAR" -e 'frames 5-12' --frames 7-9)
    "${render[@]}" grow.vq | splat-taa -o bare.y4m
    "${render[@]}" short | splat-taa -f y4m | cmp - bare.y4m
    "${render[@]}" -e 'instance grow' unused | splat-taa -f y4m | cmp - bare.y4m
}

@test "a fault that set gives to a line that nobody wrote is placed at the set" {
    refuses 'shot.scene:3: at frame 1 the camera is at' scene 'instance ball' 'set camera at=1,1,1 look=1,1,1'
    refuses '-e:2: at frame 1 the scale' splat-render -e sky -e 'set instance scale=1e-13' -o frames ball.vq
}

@test "extreme numbers give a true picture, or are refused as past a limit" {
    scene 'instance ball' "$FAR focus=1e-300" | shoot "${ONCE[@]}" --pass albedo
    near "$(mean r 'd < 8')" 1 0.001
    refuses 'shot.scene:2: at frame 1 the scale is zero, or past the limit' scene 'instance ball scale=1,1,1e-30'
}

@test "the longest film is checked at each cut, and at each frame where something is keyed" {
    awk 'BEGIN { for (i = 0; i < 1000; i++) print "lamp at=0,2," i }' >lamps
    refuses 'shot.scene:5: at frame 9999999 the camera' scene 'frames 0-9999999' 'include file=lamps' \
        'camera at=0,0,5' 'camera at=1,1,1 look=1,1,1 start=9999999'
    refuses 'shot.scene:3: at frame 2 the sun' scene 'frames 1-3' 'sun from@1=-1,0,0 from@3=1,0,0'
}
