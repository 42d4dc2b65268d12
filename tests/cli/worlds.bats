#!/usr/bin/env bats
# Portals and orbs: what they show, what light they give, and cameras that go through them.
# shellcheck disable=SC2154 # bats sets $stderr

load common
load pictures

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    model bulb 0.02 'add sphere radius=0.25 color=#0f0 glow=1'
    model block 0.05 'add box size=1,1,1 color=#fff'
}

# text FILE LINE...: a scene that knows both models.
text() {
    printf '%s\n' "model bulb file=$BATS_FILE_TMPDIR/bulb.vq" "model block file=$BATS_FILE_TMPDIR/block.vq" "${@:2}" >"$1"
}

# through LINE...: packs a scene that knows the world `inner`. From its camera, a unit at z=0 is 16 pixels.
through() {
    text outer.scene 'world inner file=inner.scene' 'camera at=0,0,4 look=0,0,0 fov=53.13' "$@"
    splat-scene outer.scene
}

quickly() {
    shoot -n 4 --history 0 "$@"
}

# Where the green is, in pixels from the middle.
green_at() {
    awk -v x="$(mean 'x * g')" -v y="$(mean 'y * g')" -v all="$(mean g)" 'BEGIN { print x / all "," y / all }'
}

@test "a portal shows its world with parallax, from its exit on, and only from the front" {
    text inner.scene 'instance bulb at=10.5,0,-4' 'instance bulb at=9.5,0,1' 'sky color=#00f'
    through 'portal inner size=2,1 exit=10,0,0' 'sky color=#f00' | quickly
    near "$(green_at)" 4,0 0.3
    near "$(mean r 'abs(x) > 17 || abs(y) > 9'),$(mean r 'abs(x) < 15 && abs(y) < 7')" 1,0 0.001
    near "$(mean b 'x < 0 && x > -15 && abs(y) < 7')" 1 0.001
    through 'portal inner size=2,1 exit=6.5,0,-4.5 turn=-90' 'sky color=#f00' | quickly
    near "$(green_at)" 4,0 0.3
    through 'portal inner size=2,1 rotate=0,180,0' 'sky color=#f00' | quickly
    near "$(mean r)" 1 0.001
}

@test "a portal cuts splats, bricks and strokes at its plane, and what is before it hides it" {
    sdf-eval --voxel 0.05 --emit bricks -o slab.bricks <<<'add box size=1,3,0.2 color=#0f0'
    local kind
    for kind in 'slab' 'block scale=1,3,0.2 looseness=0.5'; do
        text inner.scene 'model slab file=slab.bricks' "instance $kind at=-1,0,0.5" "instance $kind at=1,0,-0.5" sky
        through 'portal inner size=3,2' 'instance bulb' sky | quickly --pass depth
        near "$(mean r 'x < -6'),$(mean r 'abs(x - 14) < 4 && abs(y) < 12'),$(mean r 'd < 1')" 0,4.4,3.75 0.06
    done
}

@test "each world's fog lies on its own side of a portal" {
    text inner.scene sky 'fog shape=box size=9,9,4 density=0.5 color=#000'
    through 'portal inner size=2,2' sky 'fog shape=box size=9,9,2 density=0.2 color=#000' | quickly
    near "$(mean r 'd < 3')" 'exp(-0.2 - 1)' 0.005
}

@test "a world that holds itself repeats until it is too deep" {
    text inner.scene 'world self file=inner.scene' 'portal self size=2.6,2 exit=0,0,3' \
        'instance bulb at=1.2,0,1' 'sky intensity=0' 'camera at=0,0,4 look=0,0,0 fov=53.13'
    splat-scene inner.scene >self.pack
    [[ -z $(fact worlds self.pack) ]]
    run --separate-stderr quickly --stats self.pack
    [[ $stderr == *'"views": 68,'* ]]
    near "$(mean g 'abs(x - 25.6) < 2 && abs(y) < 2'),$(mean g 'abs(x - 12.8) < 1 && abs(y) < 1')" 1,1 0.01
    near "$(mean g 'x == 8.5 && abs(y) < 1')" 1 0.1
}

@test "a camera passes through a portal with no seam, and sees the way back" {
    text inner.scene 'instance bulb at=10.5,0.25,-3' 'sky color=#00f' 'frames 1-5' \
        'camera at@1=10,0,0.2 at@5=10,0,-0.2 look=10,0,-9 fov=53.13 shutter=0.5'
    splat-scene inner.scene | splat-render -s 64x64 | splat-taa -o alone%d.png
    through 'portal inner size=2,2 exit=10,0,0' 'sky color=#f00' 'frames 1-7' \
        'camera at@1=0,0,0.2 at@5=0,0,-0.2 at@6=0,0,-4 at@7=0,0,4 look@5=0,0,-9 look@6=0,0,0 fov=53.13' >door.pack
    splat-render -s 64x64 --frames 1-4 -e 'set camera shutter=0.5' door.pack | splat-taa -o door%d.png
    for frame in 2 3 4; do splat-diff alone$frame.png door$frame.png; done
    quickly --frames 6 door.pack
    near "$(mean b 'abs(x) < 15 && abs(y) < 15'),$(mean b 'x > 17')" 0,1 0.001
    quickly --frames 7 door.pack
    near "$(mean r 'abs(x) > 17')" 1 0.001
}

@test "a camera that stops in a doorway sees a world on each side" {
    text inner.scene 'instance bulb at=0,0,-9' 'sky color=#00f'
    through 'portal inner size=2,2' 'sky color=#f00' 'frames 1-2' 'camera at@1=0,0,1 at@2=0,0,0 look=9,0,0' \
        | quickly --frames 2
    near "$(mean b 'x < -2'),$(mean r 'x > 2')" 1,1 0.001
}

@test "motion is that of what a portal shows, so nothing trails, and a frame alone is the same" {
    text inner.scene 'instance bulb at@1=-3,0,-4 at@9=1,0,-4 scale=2' 'sky intensity=0'
    through 'portal inner size=3,2' 'orb inner at=0,1.5,0 radius=0.4' 'sky intensity=0' 'frames 1-9' >film.pack
    splat-render -s 64x64 film.pack | splat-taa -f pfm -o film%d.pfm
    shoot --frames 9 film.pack
    cmp picture film9.pfm
    near "$(mean g 'x < 2 && y < 16'),$(mean g '(x - 8) ^ 2 + y ^ 2 < 6')" 0,1 0.002
    splat-render -s 64x64 --frames 9 film.pack | splat-blur --shutter 2 -f pfm -o picture
    near "$(mean g 'abs(x - 13.5) < 1 && abs(y) < 1')" 0.3 0.2
}

@test "a sun shines through a portal, with the shadows of both worlds" {
    text inner.scene 'sun from=0,1,-1 size=0' 'instance block at=-0.5,2.5,-2 scale=0.5'
    text outer.scene 'world inner file=inner.scene' 'portal inner at=0,0.75,0 size=2,1.5' 'sky intensity=0' \
        'instance block at=0.5,0.5,0.5 scale=0.4,0.05,0.4'
    from_above 'include file=outer.scene'
    near "$(mean r 'abs(x) < 2 && y < -18 && y > -22')" 0.707 0.06
    near "$(mean r 'abs(x + 8) < 3 && abs(y + 8) < 3'),$(mean r 'abs(x - 8) < 2 && abs(y + 16) < 2')" 0,0 0.1
    near "$(mean r 'y > 1'),$(mean r 'y < -26')" 0,0 0.01
}

@test "a portal gives the light of its world's sky, and a wall stops it" {
    text inner.scene sky
    text outer.scene 'world inner file=inner.scene' 'portal inner at=0,0.5,0 size=200,1 glow=2' 'sky intensity=0' \
        'instance block at=0,0.5,0.5 scale=1.5,1,0.3'
    from_above 'include file=outer.scene'
    near "$(mean 'r - 0.76 * (1 + y / sqrt(y * y + 256))' 'abs(x) > 28 && y < 0 && y > -4'),$(mean r 'y > 1')" 0,0 0.03
    near "$(mean r 'abs(x) < 3 && abs(y + 14) < 2')" 0 0.03
}

@test "an orb holds all its world before that world's sky, under mist and glass" {
    text inner.scene 'instance bulb at=99,0,0' 'instance bulb at=101,0,0' 'instance bulb at=100,-0.8,0' 'sky color=#00f'
    through 'orb inner radius=1.5' 'sky color=#f00' | quickly
    near "$(mean g 'abs(abs(x) - 19) < 1 && abs(y - 7) < 1'),$(mean b 'abs(x) < 4 && abs(y - 12) < 4')" 0.8,0.9 0.2
    near "$(mean r 'd > 27'),$(mean r 'd < 6'),$(mean r 'abs(d - 25) < 0.5')" 1,0.1,0.45 0.15
    local misty
    misty=$(mean g 'abs(x) < 2 && abs(y + 10) < 1')
    through 'orb inner radius=1.5 mist=0' 'sky color=#f00' | quickly
    near "$(mean "g - $misty" 'abs(x) < 2 && abs(y + 10) < 1')" 0.4 0.3
    through 'orb inner radius=1.5 mist=0' 'sun from=0,0,1 color=#f00 size=5' | quickly
    near "$(mean 'r > 1' 'd < 1'),$(mean 'r > 0.1' 'd > 6')" 1,0 0
}

@test "an orb casts a shadow, and lights what is near" {
    text inner.scene 'sky color=#00f'
    text outer.scene 'world inner file=inner.scene' 'orb inner at=-1,1,0 radius=0.5 glow=1' 'sun from=-1,1,0 color=#f00'
    from_above 'include file=outer.scene'
    near "$(mean r 'd < 4'),$(mean r 'x > 14')" 0,0.707 0.01
    near "$(mean b 'd < 2')" '0.76 * 0.125 * sqrt(0.5)' 0.005
}

@test "a dive ends on the world's own picture, and a world that holds still is shadowed once" {
    text inner.scene 'instance block' 'instance bulb at=1,0,0' 'sun from=1,2,1' 'sky color=#00f' 'camera at=3,2,4'
    splat-scene inner.scene | splat-render -s 64x64 | splat-taa -o alone.png
    through 'orb inner at=1,0,0 radius=0.5 dive@1=0 dive@20=1' 'sky intensity=0' 'frames 1-20' >dive.pack
    splat-render -s 64x64 --frames 20 dive.pack | splat-taa -o dived.png
    splat-diff alone.png dived.png
    quickly --frames 12 dive.pack
    near "$(mean 'r + g + b > 0.05')" 1 0.02

    through 'orb inner at@1=0,0,0 at@9=1,0,1' 'sky intensity=0' 'frames 1-9' >moving.pack
    run --separate-stderr splat-render -s 64x64 --stats -o frames moving.pack
    [[ $stderr == *'"shadows_drawn": 1,'* ]]
}

@test "splat-bake bakes every world" {
    text inner.scene 'instance bulb at=0,0.5,-1 scale=1.5' 'ground at=0,0,0 color=#fff' 'sky intensity=0' \
        'probes at=0,1,-1 size=4,2,4 spacing=0.5'
    through 'portal inner size=4,4 exit=0,1,1' 'sky intensity=0' 'probes size=1,1,1 spacing=1' >raw.pack
    quickly raw.pack
    near "$(mean g 'y < -12 && y > -15 && abs(x) < 6')" 0 0
    splat-bake raw.pack | quickly
    near "$(mean g 'y < -12 && y > -15 && abs(x) < 6')" 0.1 0.09
}

@test "a depfile names what the worlds name, and a pack holds a shared model once" {
    text inner.scene 'instance bulb' 'include file=more.scene'
    echo sky >more.scene
    text outer.scene 'world inner file=inner.scene' 'orb inner' 'instance bulb'
    splat-scene --deps outer.d -o outer.pack outer.scene
    grep -q '^more.scene:' outer.d
    [[ $(fact models outer.pack) == 2 && $(fact worlds outer.pack) == 2 ]]
}

@test "a fault in a world, or in what names it, gets its file and line" {
    text inner.scene 'instance nothing'
    refuses 'inner.scene:3: there is no model' through
    text inner.scene
    refuses "outer.scene:5: there is no world 'iner'; did you mean inner?" through 'orb iner'
    refuses 'outer.scene:5: size takes two numbers' through 'portal inner size=1,2,3'
    refuses 'outer.scene:5: gone.scene: cannot open' through 'world gone file=gone.scene'
    refuses 'outer.scene:5: ' through "world bulb file=$BATS_FILE_TMPDIR/bulb.vq"
    refuses 'outer.scene:5: at frame 2 the scale is zero' through 'orb inner scale@1=1 scale@3=-1' 'frames 1-3'
    for i in {0..64}; do echo "world next file=$((i + 1)).scene" >"$i.scene"; done
    refuses '63.scene:1: the scene passes the limit of 64 worlds' splat-scene 0.scene
}

@test "a sea fills the foot of an orb, and its murk hides none of the sky" {
    text inner.scene 'instance bulb at=0,0.8,0' 'instance bulb at=0,-0.8,0' 'sky color=#00f' \
        'sun from=0,1,0 color=#f00' 'water at=0,0,0 size=40,40 waves=0 color=#f00'
    through 'orb inner radius=1.5 mist=0' 'sky intensity=0' 'camera at=0,2,3.5 look=0,0,0 fov=53.13' | quickly
    near "$(mean b 'abs(abs(x) - 10) < 2 && abs(y - 15) < 1')" 0.8 0.2
    near "$(mean b 'abs(abs(x) - 8) < 2 && abs(y + 21) < 1')" 0 0.05
    above "$(mean r 'abs(abs(x) - 8) < 2 && abs(y + 21) < 1')" 0.05
}

@test "a halo in an orb shows before the ground that lies beyond the glass" {
    text inner.scene 'instance bulb at=0,-1,0' 'instance bulb at=0,1,0' 'ground color=#000' \
        'lamp at=0,0,0 color=#f00 halo=1 shadow=0'
    through 'orb inner radius=1.5 mist=0 glow=0' 'sky intensity=0' 'camera at=0,2,3.5 look=0,0,0 fov=53.13' | quickly
    above "$(mean r 'd < 3')" 0.1
}

@test "a solid that a portal's exit cuts leaves no hole" {
    text inner.scene 'instance bulb scale=3' 'sky intensity=0'
    through 'portal inner size=2,2' 'sky intensity=0' | quickly
    near "$(mean g 'd < 10')" 1 0.01
}
