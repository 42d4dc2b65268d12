#!/usr/bin/env bats
# Membrane and amber: what shows through them, how it is lit, and the light that they give.
# shellcheck disable=SC2154 # bats sets stderr

load common
load pictures

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    model ball 0.04 'add sphere radius=1 color=#fff'
    model shell 0.04 'add sphere radius=1 hollow=0.1 color=#fff'
    model block 0.05 'add box size=1,1,1 color=#fff'
    sdf-eval --voxel 0.08 --emit bricks -o lump.vq <<<'add sphere radius=1 color=#fff'
}

# A skin with these keys only bends, blurs and dyes.
CLEAR='material=membrane murk=0 veins=0 glow=0'
DAY=$'sun from=-1,0,1\nsky intensity=0.2'

# stage LINE...: packs a scene. From its camera, a unit at z=0 is 24 pixels.
stage() {
    local name
    {
        for name in ball shell block lump; do
            echo "model $name file=$BATS_FILE_TMPDIR/$name.vq"
        done
        printf '%s\n' 'camera at=0,0,8 look=0,0,0 fov=18.925' "$@"
    } | splat-scene
}

# film COUNT LINE...: renders so many frames, each by itself. `frame` then picks one to measure.
film() {
    stage "frames 1-$1" "${@:2}" | splat-render -s 64x64 -n 6 --history 0 | splat-taa -f pfm -o '#.pfm'
}

frame() {
    cp "$1.pfm" picture
}

# only FRAME: the keys of an instance that no other frame shows.
only() {
    echo "opacity@$(($1 - 1))=0 opacity@$1=1 opacity@$(($1 + 1))=0"
}

@test "what a skin holds is seen and lit, whatever the skin is made of" {
    film 4 "$DAY" 'instance block scale=0.8' "instance ball $CLEAR $(only 1)" "instance shell $CLEAR $(only 2)" \
        "instance lump $CLEAR $(only 3)" "instance ball $CLEAR looseness=0.3 $(only 4)"
    local number
    for number in 1 2 3 4; do
        frame $number
        # Sun and sky give 0.907, of which the dye keeps all the red, and Fresnel all but 3%.
        near "$(mean r 'd < 5')" 0.88 0.05
        above 0.8 "$(mean g 'd < 5')"
    done
}

@test "a skin casts a shadow, and murk hides what it holds" {
    film 2 "$DAY" 'instance block scale=4,4,0.1' "instance ball $CLEAR scale=0.4 at=-1,0,1 $(only 1)" \
        "instance ball material=membrane glow=0 murk=10 $(only 2)"
    frame 1
    above 0.22 "$(mean r 'd < 5')"
    above "$(mean r 'x > 20')" 0.8
    frame 2
    above 0.5 "$(mean r 'd < 5')"
}

@test "a skin magnifies and blurs what it holds" {
    local edge='abs(y) < 4 && x > 0 && x < 20'
    film 3 "$DAY" 'instance block scale=0.8,0.8,0.1 unlit=1' \
        "instance ball $CLEAR blur@2=0 blur@3=4 refraction@1=0 refraction@2=4 refraction@3=0"
    frame 1
    near "$(mean 'r > 0.58' "$edge")" '9.6 / 20' 0.03
    above 0.11 "$(mean 'r > 0.3 && r < 0.85' "$edge")"
    frame 2
    above "$(mean 'r > 0.58' "$edge")" '12 / 20'
    frame 3
    above "$(mean 'r > 0.3 && r < 0.85' "$edge")" 0.2
}

@test "what stands before a skin leaves no fringe in it" {
    local alone beside='d < 20 && abs(x - 8.6) > 2.5 && abs(x - 8.6) < 8'
    film 2 "$DAY" "instance ball $CLEAR blur=4 refraction=3" \
        "instance block scale=0.1,3,0.05 at=0.3,0,1.3 unlit=1 $(only 2)"
    frame 1
    alone=$(mean r "$beside")
    frame 2
    near "$(mean r "$beside")" "$alone" 0.01
    near "$(mean r 'abs(x - 8.6) < 0.5')" 1 0.01
}

@test "a membrane pulses, and a frame alone is that frame of the film" {
    stage "$DAY" 'instance ball material=membrane pulse=2 glow=4 veins=0.3' 'frames 1-7 fps=8' >film.pack
    splat-render -s 64x64 -n 2 --history 1 film.pack | splat-taa -f pfm -o '#.pfm'
    shoot -n 2 --history 1 --frames 7 film.pack
    cmp picture 7.pfm
    # Half a beat before, and a whole one.
    above "$(apart 5.pfm)" "3 * $(apart 3.pfm)"
}

@test "a skin is seen within another, and from within" {
    film 2 "$DAY" 'instance block scale=0.4' "instance ball $CLEAR $(only 1)" \
        "instance ball $CLEAR tint=#f00 scale@1=0.6 scale@2=12"
    frame 1
    near "$(mean r 'd < 2')" 0.85 0.06
    above 0.15 "$(mean g 'd < 2')"
    frame 2
    near "$(mean r 'd < 2'),$(mean r 'd > 25')" 0.88,0.2 0.05
    above 0.3 "$(mean g 'd < 2')"
}

@test "one view serves skins that are close, and those far apart have their own" {
    local x skins=("instance ball $CLEAR scale=0.1 at=1.1,1.1,0")
    for x in -1.1 -0.9 -0.7 -0.5; do
        skins+=("instance ball $CLEAR scale=0.1 at=$x,-1.1,0")
    done
    stage "$DAY" "${skins[@]}" >row.pack
    run --separate-stderr shoot -n 1 --history 0 --stats row.pack
    [[ $stderr == *'"views": 3,'* ]]
}

@test "amber is filled with rays, which what it holds cuts short, and it lights what is near" {
    local ring='abs(d - 12) < 1' smooth
    film 2 'sky intensity=0' 'instance block scale=4,4,0.1 at=0,0,-1.2' \
        'instance ball material=amber veins@1=0 veins@2=1 spill@1=1 spill@2=0' \
        "instance block scale=0.3,0.3,0.1 at=0,0,0.7 $(only 2)"
    frame 1
    smooth=$(mean r "$ring")
    above "$(mean r 'd < 3')" "2 * $smooth"
    above "$smooth" "4 * $(mean b "$ring")"
    above 0.1 "$(mean "abs(r / $smooth - 1)" "$ring")"
    above "$(mean 'r - b' 'abs(d - 28) < 2')" 0.05
    frame 2
    above "$(mean "abs(r / $smooth - 1)" "$ring")" 0.15
    above "$smooth / 2" "$(mean r 'd < 2')"
    near "$(mean r 'd > 28')" 0 0.001
}

@test "the keys of skins are refused on other materials" {
    refuses 'stdin:6: blur needs material=membrane or amber' stage 'instance ball blur=2'
    refuses 'stdin:6: spill needs material=amber' stage 'instance ball material=membrane spill=2'
}
