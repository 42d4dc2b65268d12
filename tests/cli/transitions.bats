#!/usr/bin/env bats
# Cloak and dissolve: what is left of a solid, what takes its place, and the shadows of both.

load common
load pictures

PILLAR='add cylinder radius=0.5 height=2 color=#fff'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    model pillar 0.04 "$PILLAR"
    model rough 0.2 "$PILLAR"
    model pipe 0.04 "$PILLAR"$'\nsubtract cylinder radius=0.3 height=3'
    sdf-eval --voxel 0.08 --emit bricks -o lump.vq <<<"$PILLAR"
    splat-convert -f ply pillar.vq | splat-convert | splat-cluster | splat-vq -o scan.vq
}

SUN='sun from=0,0,1'
# With this, scenes share their shaders.
GONE='instance rough cloak=1 dissolve=1'
FROM_ABOVE='camera at=0,8,0.001 look=0,0,0 fov=18.925'

# stage LINE...: packs a scene. From its camera, a unit at z=0 is 24 pixels.
stage() {
    local name
    {
        for name in pillar rough pipe lump scan; do
            echo "model $name file=$BATS_FILE_TMPDIR/$name.vq"
        done
        printf '%s\n' 'camera at=0,0,8 look=0,0,0 fov=18.925' "$@"
    } | splat-scene
}

quickly() {
    shoot -n 4 --history 0 "$@"
}

@test "at 0 each is the plain instance, and neither pops as it starts or ends" {
    pair() {
        stage "$SUN" "instance pillar at=-0.7,0,0 $1" "instance pillar at=0.7,0,0 $2" | quickly
    }
    pair '' '' && mv picture plain
    pair cloak=0 dissolve=0 && cmp picture plain
    pair cloak=0.002 dissolve=0.002
    near "$(apart plain)" 0 0.002
    pair cloak=1 dissolve=1
    near "$(mean r 'x > 0')" 0 0.0001
    mv picture end
    pair cloak=0.998 dissolve=0.998
    near "$(apart end)" 0 0.002
}

@test "a cloak leaves the solid below a glowing cut, and its shape in fog above" {
    stage "$SUN" 'instance pillar cloak=0.5 spark=#0f0' "$GONE" | quickly
    near "$(mean r 'abs(x) < 2 && y < -10 && y > -20')" 1 0.03
    above "$(mean 'g - r' 'abs(x) < 8 && abs(y) < 1')" 1
    near "$(mean r 'abs(x) < 8 && y > 8 && y < 20')" 0.15 0.12
    near "$(mean r 'abs(x) > 16 || y > 30')" 0 0.001
}

@test "the cut is a face wherever the model is solid, whatever it is made of" {
    local cut='cloak=0.5 scale=0.7' place
    stage "$FROM_ABOVE" "instance pipe $cut" "instance pillar $cut at=-0.75,0,-0.75" \
        "instance rough $cut at=0.75,0,-0.75" "instance lump $cut at=-0.75,0,0.75" \
        "instance scan $cut at=0.75,0,0.75" | quickly --pass depth
    # A cut lies halfway, to within half a voxel of the model.
    for place in 'x < 0 && y < 0' 'x < 0 && y > 0' 'x > 0 && y < 0' 'x > 0 && y > 0'; do
        near "$(mean 'abs(r - 8)' "$place && (abs(x) - 18) ^ 2 + (abs(y) - 18) ^ 2 < 42")" 0 0.03
    done
    near "$(mean r 'd < 3.5')" 0 0
    near "$(mean r 'd > 6.2 && d < 7.2')" 8 0.03
}

@test "a cloak's fog has only the light that reaches it, and hides by its haze" {
    local left='abs(x + 16) < 6 && abs(y) < 16' right='abs(x - 16) < 6 && abs(y) < 16'
    local fogs=('instance pillar cloak=1 at=-0.7,0,0' 'instance pillar cloak=1 at=0.7,0,0')
    stage 'sun from=0,1,0' "${fogs[@]}" 'instance pillar at=1,5,0 scale=2' "$GONE" | quickly
    above "$(mean r "$left")" 0.05
    near "$(mean r "$right")" 0 0.001
    stage 'sun from=0,1,0 color=#f00' "${fogs[0]}" "${fogs[1]} haze=0" "$GONE" \
        'instance pillar at=0,0,-4 scale=5 unlit=1' | quickly
    near "$(mean g "$left")" 0.4 0.2
    near "$(mean g "$right")" 1 0.01
}

@test "other fog veils a cloak only by what lies before it" {
    local within='abs(x) < 8 && abs(y) < 16' clear murk='fog shape=box size=9,9,1 density=1 color=#000'
    stage 'sun from=1,0,0' 'instance pillar cloak=1' "$GONE" "$murk at=0,0,-3" | quickly
    clear=$(mean r "$within")
    above "$clear" 0.05
    stage 'sun from=1,0,0' 'instance pillar cloak=1' "$GONE" "$murk at=0,0,3" | quickly
    near "$(mean r "$within")" "$clear * exp(-1)" "0.02 * $clear"
}

@test "motes look alike at any resolution, and gather at their point from out of sight" {
    local flying='dissolve=0.6 scale=0.6' fine
    stage "instance pillar $flying at=-0.65,0,0" "instance rough $flying at=0.65,0,0" \
        | quickly --pass albedo
    fine=$(mean r 'x < 0')
    above "$fine" 0.02
    near "$(mean r 'x > 0')" "$fine" "0.35 * $fine"
    stage "$FROM_ABOVE" 'instance pillar at=-4,0,0 dissolve=0.9 into=0.5,0,0' "$GONE" \
        | quickly --pass albedo
    above "$(mean r 'x > 0 && x < 12 && abs(y) < 3')" 0.05
    near "$(mean r 'x > 14 || (x > 0 && abs(y) > 8)')" 0 0
}

@test "a crystal's missing cells leave no fog, cut or motes, and a skin's motes have its colour" {
    local gone='material=crystal cell=0.2 reveal=0.3 center=0,-9,0'
    stage "$SUN" 'sky intensity=0' "instance rough $gone cloak=0.4 dissolve=0.4 sweep=0,0,-1" | quickly
    near "$(mean 'r + g + b')" 0 0
    stage "$SUN" 'sky intensity=0' 'instance rough material=amber spill=0 dissolve=0.6 spark=#000' | quickly
    above "$(mean r)" "5 * $(mean b)"
}

@test "history neither erases motes nor leaves a trail of them or of a cut" {
    local motes solid
    stage "$SUN" 'frames 1-25' 'instance pillar at=-0.6,0,0 scale=0.7 dissolve@1=0 dissolve@25=1' \
        'instance pillar at=0.8,0,0 cloak@1=0 cloak@25=1 haze=0' >film
    shoot -n 16 --history 0 --frames 14 <film
    motes=$(mean r 'x < 4') solid=$(mean b 'x > 8')
    shoot --frames 14 <film
    near "$(mean r 'x < 4')" "$motes" "0.06 * $motes"
    near "$(mean b 'x > 8')" "$solid" "0.06 * $solid"
    near "$(mean b 'x > 8 && y > 0')" 0 0.002
    near "$(mean r 'x < 0 && y < -20')" 0 0.002
}

@test "shadows follow, in the light of suns and of lamps" {
    local light lit small='instance pillar scale=0.4,0.75,0.4' along='x > 6 && x < 12'
    for light in 'sun from=-1,1,0' 'lamp at=-20,20,0 intensity=800'; do
        stage "$light" 'ground at=0,0,0 color=#fff' "$FROM_ABOVE" \
            "$small at=-1,0.75,-0.9 cloak=0.01" "$small at=-1,0.75,-0.3 cloak=0.6" \
            "$small at=-1,0.75,0.3 dissolve=1" \
            "$small at=-1,0.75,0.9 dissolve=0.9 into=-1.2,1.65,0.9" | quickly
        lit=$(mean r "$along && abs(y + 7) < 2")
        above "$lit" 0.65
        near "$(mean r "$along && abs(y - 23) < 1")" 0 0.02
        near "$(mean r "$along && abs(y - 7.5) < 2")" "$lit * exp(-0.4)" 0.08
        above "0.9 * $lit" "$(mean r "x > 2 && x < 10 && abs(y + 23) < 2")"
    done
}

@test "a frame alone is that frame of the film, and fog wavers with no keyframe" {
    stage "$SUN" 'frames 1-5 fps=2' 'instance pillar cloak=1 at=-0.7,0,0' \
        'instance pillar at=0.8,0,0 scale=0.4 dissolve@1=0.1 dissolve@5=0.9' >film
    splat-render -s 64x64 --history 2 film | splat-taa -f pfm -o '%d.pfm'
    shoot --history 2 --frames 4 <film
    cmp picture 4.pfm
    above "$(paste -d ' ' <(pixels 1.pfm) <(pixels picture) \
        | awk '$1 < 0 { moved += ($3 - $8) ^ 2; all += $3 ^ 2 } END { print moved / all }')" 0.03
}

@test "bad transitions are refused at their line" {
    refuses ':7: cloak' stage 'instance pillar cloak=1.5'
    refuses ':7: dissolve' stage 'instance pillar dissolve=-1'
    refuses ':7: sweep is zero' stage 'instance pillar cloak=0.5 sweep=0,0,0'
}
