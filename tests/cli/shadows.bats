#!/usr/bin/env bats
# Shadows of suns and the sky, where they once went wrong.

load common
load pictures

@test "no sunlight leaks between cascades" {
    model slab 0.1 'add box size=30,0.3,30 color=#fff'
    printf '%s\n' 'model slab file=slab.vq' 'instance slab' 'instance slab at=0,2,0' \
        'instance slab scale=0.01' 'camera at=0,1,8 look=1,0,5 fov=40' 'sun from=0.3,1,0.2 size=10' \
        | splat-scene | shoot -s 200x120 -n 4 --history 0
    near "$(mean r 'y < 10')" 0 0
}

@test "a wide lens does not darken open ground" {
    model ball 0.04 'add sphere radius=0.5'
    printf '%s\n' 'model ball file=ball.vq' 'instance ball at=9,0.5,-9' 'ground at=0,0,0 color=#fff' \
        'camera at=0,1,3 look=0,0,0 aperture=0.8 focus=20' sky | splat-scene | shoot -s 200x120 -n 4 --history 0
    near "$(mean r 'y < 0')" 1 0.005
}

@test "a shadow on a coarse floor reaches as far as it should" {
    model slab 0.15 'add box size=6,0.6,6 at=0,-0.3,0 color=#fff'
    model ball 0.02 'add sphere radius=0.5 at=0,0.5,0'
    from_above 'model slab file=slab.vq' 'model ball file=ball.vq' 'instance slab' 'instance ball' \
        'set ground at=0,-1,0' 'sun from=1,1,0 intensity=1.4142'
    # Beyond the ball lies half an ellipse, with half-axes of 11.3 and 8 pixels.
    near "$(mean '(1 - r) * 24 * 64' 'x < -8')" '3.1416 * 11.3 * 8 / 2' 12
}

@test "next to no sunlight leaks in along a wall that it grazes" {
    model room 0.03 'add box size=5,3,5 hollow=0.12 color=#fff'
    printf '%s\n' 'model room file=room.vq' 'instance room' 'camera at=1.2,0,2.3 look=-2.4,0,-2.4' \
        'sun from=-1,0.6,0.06 intensity=1000' | splat-scene | shoot -n 8 --history 0
    near "$(mean r)" 0 0.05 # of the 51 that the wall would have in the open
}

@test "the soft edge of a far shadow lets no sun through a near one" {
    model slab 0.05 'add box size=2,0.2,4 color=#000'
    from_above 'model slab file=slab.vq' 'instance slab at=0,1,0 scale=0.7' 'instance slab at=-1,12,0' \
        'instance slab at=3,60,0' 'sun from=0,1,0 size=2 intensity=1000' 'set camera at=0,0.5,0 fov=60'
    near "$(mean r)" 0 0
}

@test "a wide sun does not shine through the wall that it is low over" {
    model room 0.05 'add box size=4,2.5,3 hollow=0.2 color=#fff'
    printf '%s\n' 'model room file=room.vq' 'instance room' 'camera at=0,0,1 look=0,0,-1' \
        'sun from=1,0.5,0.2 size=30' | splat-scene | shoot -n 8 --history 0
    near "$(mean r)" 0 0.001
}

@test "in a film, the shadows of what stays and of what moves are both in their places" {
    model ball 0.02 'add sphere radius=0.3'
    for light in 'sun from=0,1,1' 'lamp at=0,4,4 intensity=30'; do
        printf '%s\n' 'model ball file=ball.vq' 'instance ball at=-1,1,0' 'frames 1-3' "$light" \
            'instance ball at@1=0,1,0 at@3=1,1,0' 'ground at=0,0,0 color=#fff' \
            'camera at=0,1000,0 look=0,0,0 fov=0.22918' | splat-scene -o film.pack
        splat-render -s 64x64 -n 1 --history 0 film.pack | splat-taa --frames 3 -f pfm -o picture
        behind='y > 15 && y < 23'
        near "$(mean 'r < 0.05' "$behind && abs(x) < 8")" 0 0
        near "$(mean 'r < 0.05' "$behind && x < -8")" "$(mean 'r < 0.05' "$behind && x > 8")" 0.06
        near "$(mean 'r < 0.05' "$behind && x > 8")" 0.35 0.25
    done
}
