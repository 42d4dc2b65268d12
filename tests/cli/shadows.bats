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
