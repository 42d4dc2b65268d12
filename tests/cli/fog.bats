#!/usr/bin/env bats
# Fog, halos and the shadows of capsules, against closed forms.

load common
load pictures

# scene LINE...: packs a scene that is seen from far off along -Z, 16 pixels to a unit.
scene() {
    printf '%s\n' 'camera at=0,0,1000 look=0,0,0 fov=0.22918' "$@" | splat-scene
}

from_front() {
    scene "$@" | shoot -n 8 --history 0
}

# Through a ball whose radius is 1.5, at d pixels from its middle.
CHORD='(d < 24 ? sqrt(576 - d * d) / 8 : 0)'

@test "fog absorbs by Beer's law, at any scale, with edges as sharp as pixels" {
    from_front sky 'fog shape=sphere radius=1.5 density=0.5 color=#000'
    near "$(mean "abs(r - exp(-0.5 * $CHORD))" 'abs(d - 24) > 1')" 0 0.002
    from_front sky 'camera at=5e6,0,1e-3 look=5e6,0,0 fov=0.22918' \
        'fog shape=sphere at=5e6,0,0 radius=1.5e-6 density=5e5 color=#000' 'fog density=0'
    near "$(mean r 'd < 3')" 'exp(-1.5)' 0.01
    from_front sky 'group g rotate=0,0,45 scale=2' 'fog shape=box size=1,1,1 density=50 color=#000 in=g'
    near "$(mean r 'abs(x) + abs(y) < 21'),$(mean r 'abs(x) + abs(y) > 24.5')" 0,1 0.001
}

@test "as many fogs as are allowed each show in their place" {
    local lines
    mapfile -t lines < <(awk 'BEGIN { for (i = 0; i < 64; i++)
        print "fog shape=box size=0.5,0.5,1 color=#000 density=" i / 32, "at=" i % 8 / 2 - 1.75 "," int(i / 8) / 2 - 1.75 ",0" }')
    from_front sky "${lines[@]}"
    near "$(mean 'abs(r - exp(-(int(x / 8 + 4) + 8 * int(y / 8 + 4)) / 32))' 'abs((x + 32) % 8 - 4) < 3 && abs((y + 32) % 8 - 4) < 3')" 0 0.003
}

@test "fog thins with height" {
    from_front sky 'fog shape=box size=9,9,2 at=0,-1,0 density=0.5 falloff=0.7 color=#000'
    near "$(mean 'abs(r - exp(-exp(-0.7 * (y / 16 + 1))))')" 0 0.003
    from_front sky 'fog density=0.6 falloff=2 color=#000' 'camera at=0,-0.5,0 look=0,9,0 fov=1'
    near "$(mean r)" 'exp(-0.3 * exp(1))' 0.003
}

@test "overlapping fogs blend by their densities, and a near one hides a far one" {
    local red='fog shape=box size=2,2,1 at=-0.5,0,0 density=1 color=#f00 glow=1'
    from_front 'sky intensity=0' "$red" 'fog shape=box size=2,2,1 at=0.5,0,0 density=2 color=#0f0 glow=1' \
        'fog shape=box size=9,0.5,1 at=0,0.75,-2 density=50 color=#00f glow=3'
    near "$(mean r 'abs(x) < 7 && abs(y) < 7'),$(mean g 'abs(x) < 7 && abs(y) < 7')" 0.317,0.633 0.005
    near "$(mean b 'abs(x + 16) < 7 && abs(y - 12) < 3')" '3 * exp(-1)' 0.015
    near "$(mean g 'x < -9')" 0 0
}

@test "noise keeps the mean density, and drifts" {
    local slab='fog shape=box size=9,9,0.2 density=2 color=#000 noise=1 wisp=0.5'
    from_front sky "$slab"
    near "$(mean '-log(r)'),$(mean 'abs(log(r) + 0.4)')" 0.4,0.2 0.08
    mv picture first
    from_front sky "$slab drift=0.5,0,0"
    near "$(apart first)" 0.15 0.08
    from_front sky "$slab drift=0.5,0,0 at=-0.5,0,0"
    near "$(apart first)" 0.03 0.03
}

@test "fog scatters a sun by its phase function, dims it, and shows no slices" {
    from_front 'sun from=0,1,0 intensity=4' 'fog shape=box size=3,3,1 density=0.5'
    near "$(mean 'abs(r / (1 - exp(-0.5)) - exp(-0.5 * (1.5 - y / 16)))' 'abs(x) < 22 && abs(y) < 22')" 0 0.006
    from_front 'sun from=0,0,-1 intensity=4' 'fog shape=box size=3,3,1 density=0.5 forward=0.5'
    near "$(mean r 'd < 20')" '6 * 0.5 * exp(-0.5)' 0.02
}

@test "a sun throws a shadow in fog far from any model, and is dimmed on the ground" {
    model roof 0.05 'add box size=2,0.2,4 color=#000'
    from_front 'model roof file=roof.vq' 'instance roof at=-1,30,0' 'sun from=0,1,0 size=0 intensity=4' \
        'fog shape=box size=9,9,1 density=0.01'
    near "$(mean r 'x < -5 && x > -27'),$(mean r 'x > 5')" 0,0.0095 0.0003
    from_above 'sun from=1,1,0 intensity=1.41421' 'fog shape=sphere at=5,5,0 density=0.5'
    near "$(mean r 'd < 2'),$(mean r 'abs(y) > 17')" 'exp(-1),1' 0.01
}

@test "no light of sun or sky enters the fog of a closed room, and none is lost outside" {
    model room 0.04 'add box size=3,3,9 hollow=0.15 color=#000'
    local lines=('model room file=room.vq' 'instance room' sky 'sun from=1,2,1 intensity=4' 'fog density=0.2')
    from_front "${lines[@]}" 'camera at=1,0,4 look=0,-0.5,-4 fov=70'
    near "$(mean r)" 0 0.001
    from_front "${lines[@]}" 'camera at=0,900,0 look=0,900,-1'
    near "$(mean r)" 2 0.02
}

@test "fog in a room takes as much sky as a window shows, with little mottling" {
    model room 0.05 $'add box size=4,4,4 hollow=0.15 color=#000\nsubtract sphere radius=0.6 at=2,0,0'
    from_front 'model room file=room.vq' 'instance room' 'sky intensity=100' 'camera at=0,0,1.8 look=0,0,0 fov=30' \
        'fog shape=box size=2,2,1 density=0.01'
    # A disc of radius 0.6 at a distance of 2 is 0.021 of the sphere; voxels narrow it a little.
    near "$(mean 'abs(r - 0.018)' 'abs(x) < 4')" 0 0.0025
}

@test "baked light shines on fog" {
    model room 0.1 'add box size=3,3,3 hollow=0.3 color=#f00 glow=0.5'
    scene 'model room file=room.vq' 'instance room' 'sky intensity=0' 'probes size=2,2,2 spacing=0.5' \
        'camera at=0,0,1 look=0,0,0' 'fog density=9 shape=box size=1,1,1' | splat-bake | shoot -n 1 --history 0
    near "$(mean 'r > 0.45'),$(mean g)" 1,0 0.001
}

@test "fog stops at each surface with no halo, and its opacity is in alpha" {
    model ball 0.04 'add sphere radius=1 color=#000'
    from_front 'model ball file=ball.vq' 'instance ball at=0,0,4' 'sky intensity=0' \
        'fog shape=box size=9,9,10 density=0.2 glow=1'
    near "$(mean 'abs(r - 1 + exp(-0.2 * (1 - sqrt(1 - d * d / 256))))' 'd < 14')" 0 0.004
    near "$(mean 'abs(r - 1 + exp(-2))' 'd > 18')" 0 0.003
    scene sky 'fog shape=box size=9,9,1 density=0.7' | splat-render -s 8x8 | splat-taa --alpha -f pfm -o picture
    near "$(mean r)" '1 - exp(-0.7)' 0.005
}

@test "fog that is lit only near a ball draws no dark rim on its outline" {
    model ball 0.04 'add sphere radius=1 color=#000'
    model roof 0.2 'add box size=18,0.6,18 color=#000'
    from_front 'model ball file=ball.vq' 'model roof file=roof.vq' 'instance ball' 'instance roof at=0,18,11' \
        'camera at=0,0,12 look=0,0,0 fov=24' 'sun from=0,1,0 size=0 intensity=4' 'fog density=0.05'
    # The outline is 12.6 pixels out, and rays near it cross about 0.25 more of the lit fog.
    near "$(mean r 'd > 10.5 && d < 12 && y > 4')" "$(mean r 'd > 7 && d < 9 && y > 4') + 0.007" 0.004
}

@test "a lens blurs the edge of a fog and keeps its colour, and an unseen ground ends it" {
    from_front 'sky intensity=2' 'fog shape=box size=9,9,0.1 at=4.5,0,0 density=99 color=#f00' \
        'set camera aperture=2 focus=500'
    near "$(mean 'abs(r - 2)')" 0 0.02
    near "$(mean g 'abs(x + 8) < 1'),$(mean g 'abs(x - 8) < 1')" 1.61,0.39 0.15
    from_front sky 'ground at=0,0,0' 'camera at=0,2,0 look=0,0,0 fov=1' 'fog density=0.5 color=#000'
    near "$(mean r)" 'exp(-1)' 0.003
}

@test "fog scatters a lamp as the integral says, and so does a halo, which stops at surfaces" {
    # At a distance h from the lamp, a line from -2 to 2 gathers 2 atan(2 / h) / h of its inverse square.
    from_front 'lamp intensity=400' 'fog shape=box size=9,9,4 density=0.01'
    near "$(mean 'r / (32 * atan2(32, d) / d)' 'd > 5')" 0.98 0.02
    from_front 'lamp intensity=400 halo=0.01 reach=900'
    near "$(mean 'r / (16 * 3.14159 / d)' 'd > 2')" 1 0.01
    from_above 'lamp at=0,0.001,0 intensity=400 halo=0.01 reach=900' 'set ground color=#000'
    near "$(mean 'r / (16 * 3.14159 / d)' 'd > 2')" 0.5 0.01
}

@test "a halo shows a cookie and a shadow with sharp edges" {
    paint cookie.pfm 256 1 '(u < 0.5)' 1 1
    model plate 0.02 'add box size=0.5,0.05,2 color=#000'
    from_front 'spot at=0,2,0 angle=90 soft=0 cookie=cookie.pfm intensity=40 halo=0.1 reach=900' \
        'model plate file=plate.vq' 'instance plate at=0.5,1,0'
    near "$(mean 'r / g' 'abs(x + 1.5) < 0.1 && y < 0'),$(mean 'r / g' 'abs(x - 1.5) < 0.1 && y < 0')" 1,0 0.01
    near "$(mean g 'y < 0 && abs(x / (32 - y) - 0.5) < 0.18')" 0 0.002
    near "$(mean g 'abs(x) > 34 - y')" 0 0
}

@test "a capsule hides as much of a lamp as it covers, unless that lamp has a shadow map" {
    local lamp='lamp at=0,100,0 radius=2 intensity=1e4'
    # Half way up, the lamp's disc has a radius of 1.
    from_above "$lamp shadow=0" 'occluder from=0,50,0 to=0,50,0 radius=0.5'
    near "$(mean r 'd < 14')" 0.75 0.005
    from_above "$lamp shadow=0" 'group g at=0,50,0 scale=2' 'occluder from=-9,0,0 to=9,0,0 radius=0.25 in=g'
    near "$(mean r 'abs(y) < 1'),$(mean r 'abs(abs(y) - 16) < 1')" 0.391,0.5 0.005
    from_above "$lamp" 'occluder from=0,50,0 to=0,50,0 radius=0.5'
    near "$(mean r)" 1 0.005
}

@test "changing fog leaves no trail, and a frame is the same alone as in its film" {
    scene sky 'frames 1-9' 'fog shape=box size=2,9,1 color=#000 density@1=0.5 density@9=0.66 at@1=-1,0,0 at@9=0,0,0' \
        'set camera at@1=0,0,990 at@9=0,0,1000 shutter=0.5' >film.pack
    splat-render -s 64x64 film.pack | splat-taa -f pfm -o '%04d.pfm'
    shoot --frames 9 <film.pack
    cmp 0009.pfm picture
    near "$(mean r 'abs(x) < 15'),$(mean r 'abs(x) > 17')" 'exp(-0.66),1' 0.004
}

@test "fog does not lag even where grain would hide its change" {
    model ball 0.1 'add sphere radius=2 color=#000 opacity=0.5'
    scene sky 'model ball file=ball.vq' 'instance ball at=0,0,-3' 'frames 1-9' \
        'fog shape=box size=9,9,1 color=#000 density@1=0 density@9=0.48' | shoot -n 1 --history 7 --frames 9
    near "$(mean r 'd < 28')" '0.5 * exp(-0.48)' 0.01
}

@test "fog that makes no sense is refused" {
    refuses 'give shape=box' splat-scene <<<'fog size=1,1,1'
    refuses 'give shape=sphere' splat-scene <<<'fog shape=box radius=1'
    refuses 'scale is zero' splat-scene <<<$'fog scale@1=1 scale@3=-1\nframes 1-3'
}
