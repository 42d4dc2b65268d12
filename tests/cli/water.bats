#!/usr/bin/env bats
# Water and ripples.

load common
load pictures

# One frame of the film, which runs all the passes, is validated.
VALIDATE=$IMPASTO_VALIDATE
export IMPASTO_VALIDATE=0

# From far above, 16 pixels to a unit: x is X, and y is -Z.
ABOVE='camera at=0,1000,0 look=0,0,0 fov=0.22918'
# From 14 degrees above the level, where Fresnel's law gives 0.234.
LOW='camera at=0,250,1000 look=0,0,0 fov=0.22234'
BULB='model bulb file=bulb.vq'

setup_file() {
    cd "$BATS_FILE_TMPDIR" && model bulb 0.04 'add sphere radius=0.5 color=#fff glow=1'
}

scene() {
    ln -sf "$BATS_FILE_TMPDIR/bulb.vq" .
    printf '%s\n' "$@" | splat-scene
}

beauty() {
    scene "$@" | shoot -n 4 --history 0
}

# Red is then minus the slope along x, and blue minus that along y.
normals() {
    scene "$ABOVE" "$@" | shoot -n 1 --history 0 --pass normal
}

# The mean slope where a condition holds.
tilt() {
    mean 'sqrt(r * r + b * b)' "${1-}"
}

@test "still water mirrors by Fresnel's law, sharply, and lets the rest through" {
    local still=("$BULB" "$LOW" 'sky intensity=0' 'water size=9,99 waves=0 blur=0 clarity=1e9')
    beauty "${still[@]}" 'instance bulb at=-1,1,0' 'instance bulb at=1,-1,0'
    near "$(mean r '(x + 16) ^ 2 + (y + 15.5) ^ 2 < 42')" 0.234 0.01
    near "$(mean r '(x + 16) ^ 2 + (y + 15.5) ^ 2 > 90 && x < 0 && y < 0')" 0 0.001
    near "$(mean r '(x - 16) ^ 2 + (y + 15.5) ^ 2 < 42')" 0.766 0.01
    beauty "${still[@]}" 'instance bulb at=-1,1,0' 'set water mirror=1'
    near "$(mean r '(x + 16) ^ 2 + (y + 15.5) ^ 2 < 42')" 1 0.02
}

@test "water reflects another world, from its exit" {
    printf '%s\n' "$BULB" 'instance bulb at=6,11,0' 'sky color=#00f' >other.scene
    beauty "$LOW" 'sky intensity=0' 'world other file=other.scene' 'water size=9,99 waves=0 world=other exit=5,10,0'
    near "$(mean r '(x - 16) ^ 2 + (y + 15.5) ^ 2 < 42'),$(mean r 'x < 0'),$(mean b 'x < 0')" 0.234,0,0.234 0.01
}

@test "what is deep is blurred and faded, and murk is a box of fog" {
    local deep=("$BULB" 'camera at=0,8,0 look=0,0,0 fov=14' 'sky intensity=0' 'instance bulb at=0,-8,0')
    beauty "${deep[@]}" 'water size=9,9 waves=0 blur=0 clarity=1e9'
    near "$(mean g 'd < 5'),$(mean g 'd > 9.5 && d < 12')" 0.98,0 0.01
    beauty "${deep[@]}" 'water size=9,9 waves=0 blur=4 clarity=7.5'
    near "$(mean g 'd < 2'),$(mean g 'd > 9.5 && d < 12')" 0.44,0.08 0.05
    beauty "${deep[@]}" 'water size=9,9 waves=0 clarity=1e9 murk=0.5 depth=2'
    near "$(mean g 'd < 5')" '0.98 * exp(-1)' 0.01
    mv picture murky
    beauty "${deep[@]}" 'water size=9,9 waves=0 clarity=1e9' 'fog shape=box size=9,2,9 at=0,-1,0 density=0.5'
    near "$(apart murky)" 0 0.001
}

@test "waves are alike at any scale, move with time, and flatten where pixels cannot hold them" {
    normals 'water size=9,9 wavelength=4'
    near "$(tilt)" 0.05 0.02
    mv picture first
    normals 'water size=9e3,9e3 wavelength=4e3' 'set camera at=0,1e6,0'
    near "$(apart first)" 0 0.001
    normals 'water size=9,9 wavelength=4' 'frames 11-11' 'set water speed=1.9'
    near "$(apart first)" 0.04 0.02
    mv picture later
    normals 'water size=9,9 wavelength=4 speed@1=0 speed@11=3.8' 'frames 11-11'
    near "$(apart later)" 0 0.001
    normals 'water size=9,9 wavelength=0.05'
    near "$(tilt)" 0 0.001
}

@test "waves bend a reflection but leave no gap at the waterline" {
    local afloat=("$BULB" 'camera at=0,1,6 look=0,0,0 fov=12' 'sky color=#f00 intensity=9' 'instance bulb tint=#0f0 unlit=1')
    beauty "${afloat[@]}" 'water size=99,99 mirror=1 waves=0'
    mv picture flat
    beauty "${afloat[@]}" 'water size=99,99 mirror=1'
    near "$(mean r 'abs(x) < 12 && y > -7 && y < 0')" 0 0.02
    near "$(apart flat)" 0.5 0.3
}

@test "a sun's glint spreads with the waves, and is shadowed" {
    local lit=("$BULB" "$ABOVE" 'sun from=0.1,1,0' 'instance bulb at=3,30,0' 'water size=9,9 wavelength=0.01 color=#000 murk=0')
    beauty "${lit[@]}" 'set water waves=2'
    near "$(mean 'r > 0.5' 'd > 12'),$(mean r 'd < 5')" 1,0 0.001
    beauty "${lit[@]}" 'set water waves=0'
    near "$(mean r)" 0 0.01
}

@test "ripples follow the shore of what stands in water, and not of what hangs over it" {
    local across='abs(r * x - b * y) / d' along='abs(r * y + b * x) / d' ring='d > 10 && d < 20'
    normals "$BULB" 'instance bulb' 'water size=9,9 wavelength=3'
    near "$(mean "$across" "$ring")" 0.09 0.04
    near "$(mean "$along" "$ring")" 0 0.02
    normals "$BULB" 'instance bulb at=0,1,0' 'instance bulb at=0,-1,0' 'water size=9,9 wavelength=3'
    mv picture hanging
    normals "$BULB" 'instance bulb at=0,1,0' 'instance bulb at=0,-1,0' 'water size=9,9 wavelength=3 shore=0'
    near "$(apart hanging)" 0 0.0001
}

@test "more rain makes more rings" {
    normals 'water size=9,9 waves=0 rain=1 drop=2'
    local heavy
    heavy=$(tilt)
    near "$heavy" 0.03 0.02
    normals 'water size=9,9 waves=0 rain=0.3 drop=2'
    near "$(tilt)" "0.3 * $heavy" "0.25 * $heavy"
}

@test "a ripple rings water and ground, from its sphere to its reach" {
    local surface
    for surface in 'water size=9,9 waves=0' 'ground at=0,0,0 color=#fff'; do
        normals "$surface" 'ripple radius=0.75 reach=1 wavelength=0.5'
        near "$(tilt 'd < 9'),$(tilt 'd > 29'),$(mean 'abs(r * y + b * x) / d')" 0,0,0 0.002
        near "$(tilt 'd > 13 && d < 20')" 0.14 0.07
    done
}

@test "from below, water is a window on the sky in a mirror" {
    beauty 'camera at=0,-1,0 look=0,0,0 fov=120' sky 'water size=99,99 waves=0 color=#000 murk=0'
    near "$(mean r 'd < 12'),$(mean r 'd > 23')" 0.98,0 0.01
}

@test "glowing water shows its colour, and lights the bake" {
    model slab 0.1 'add box size=2,0.2,2 color=#fff'
    scene 'model slab file=slab.vq' 'instance slab at=0,1,0' 'sky intensity=0' 'probes at=0,0.8,0 size=2,1,2 spacing=0.5' \
        'water size=99,99 waves=0 color=#f00 murk=0 glow=2' 'camera at=0,0.5,0 look=0,1,0' >glow.pack
    shoot -n 8 --history 0 -e "$ABOVE" glow.pack
    near "$(mean r 'd > 26')" 1.96 0.01
    splat-bake glow.pack | shoot -n 8 --history 0
    near "$(mean r),$(mean g)" 2,0 0.15
}

@test "a frame of a film is the same alone, and its waves leave no trail" {
    scene "$BULB" 'frames 1-12' 'camera at=0,2,5 look=0,0,0' 'sky color=#f00' 'ripple at=1,0,0' \
        'instance bulb at@1=0,0,0 at@12=-0.5,0,0 tint=#000' 'water size=99,99 rain=0.5' >film.pack
    splat-render -s 64x64 film.pack | splat-taa -f pfm -o %02d.pfm
    IMPASTO_VALIDATE=$VALIDATE shoot --frames 12 film.pack
    cmp picture 12.pfm
    shoot --frames 12 -n 32 film.pack
    near "$(apart 12.pfm)" 0 "0.25 * $(apart 08.pfm)"
}

@test "on a turntable the waves come round with the loop" {
    scene "$ABOVE" 'water size=9,9 wavelength=4 rain=1 drop=1' >loop.pack
    splat-render -s 64x64 -n 1 --history 0 --pass normal --turntable 2000 --frames 1,1000,2000 loop.pack \
        | splat-taa -f pfm -o %d.pfm
    cp 1.pfm picture
    near "$(apart 2000.pfm)" 0 "0.5 * $(apart 1000.pfm)"
}

@test "bad water is refused at its line" {
    refuses ':1: ' scene 'water size=1,1 rain=2'
    refuses ':1: size takes two numbers' scene 'water size=1'
    refuses ':1: ' scene 'water size=1,1 world=nowhere'
    local lines
    mapfile -t lines < <(yes ripple | head -n 257)
    refuses ':257: the scene passes the limit of 256 ripples' scene "${lines[@]}"
    mapfile -t lines < <(yes fog | head -n 64)
    refuses ":65: its murk passes the scene's limit" scene "${lines[@]}" 'water size=1,1 murk=1'
}

@test "a gentle beach meets the water with no line" {
    model dune 0.03 'add ellipsoid size=6,1,6 at=0,-0.45,0 color=#fff'
    beauty "$ABOVE" 'model dune file=dune.vq' 'instance dune unlit=1' 'sky intensity=0' \
        'water size=9,9 waves=0 shore=0 blur=0 clarity=99'
    near "$(mean 'g < 0.85' 'd < 28')" 0 0
}
