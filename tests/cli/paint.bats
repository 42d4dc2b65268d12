#!/usr/bin/env bats
# Loose instances. The ball is 1 in radius, and from 4 away at 64 pixels its outline is 30.8 pixels
# from the middle.

load common
load pictures

BRUSHES=(oil knife dry dab hatch fur ribbon wash)
FRONT=(-e 'camera at=0,0,4 look=0,0,0')
FEW=(-n 2 --history 0)

setup_file() {
    cd "$BATS_FILE_TMPDIR" && model ball 0.02 'add sphere radius=1 color=#c84'
    model spike 0.02 $'add cone radius=0.15 height=1.2 color=#fff\npaint box size=1,1.6,1 at=0,0.6,0 color=#0f0'
    model bead 0.05 'add sphere radius=0.5 color=#fff'
}

# loose KEYS OPTION...: the ball with those keys, from the front.
loose() {
    shoot "${FRONT[@]}" -e "set instance $1" "${@:2}" <"$BATS_FILE_TMPDIR/ball.vq"
}

# sprigged BRUSH KEYS OPTION...: the same, at its loosest, with a model as its brush.
sprigged() {
    loose "looseness=1 brush=b $2" -e "brush b file=$BATS_FILE_TMPDIR/$1.vq" "${@:3}"
}

# above GOT LEAST
above() {
    awk -v got="$1" "BEGIN { exit !(got ~ /^[0-9]/ && got > $2) }" \
        || { echo "got $1; wanted more than $2" && false; }
}

@test "a loose solid stays opaque and keeps its colour, while its outline breaks up" {
    loose 'looseness=1' -n 1 --history 0 --pass albedo -e 'set camera at=0,0,5'
    near "$(mean 'r == 0' 'd < 23')" 0 0
    near "$(mean r 'd < 23')" 0.604 0.04
    near "$(mean 'r > 0' 'd > 25 && d < 27')" 0.5 0.45
    near "$(mean 'r > 0' 'd > 32')" 0 0
}

@test "a looseness of zero is exactly tight" {
    loose 'opacity=1' "${FEW[@]}"
    mv picture tight
    loose 'looseness=0 brush=fur underlay=#f00' "${FEW[@]}"
    cmp tight picture
}

@test "every built-in brush is unlike the others" {
    for brush in "${BRUSHES[@]}"; do
        loose "looseness=1 brush=$brush" "${FEW[@]}" --pass albedo
        for other in *.pfm; do
            [[ ! -e $other ]] || above "$(apart "$other")" 0.03
        done
        mv picture "$brush.pfm"
    done
}

@test "strokes neither shadow themselves nor catch light on the dark side" {
    loose 'looseness=0.8' "${FEW[@]}" -s 96x96 -e 'sun from=0,0,1'
    near "$(mean 'r < 0.2' 'd < 30')" 0 0.005
    loose 'looseness=0.8' "${FEW[@]}" -s 96x96 -e 'sun from=1,0,0'
    near "$(mean r 'x < -20')" 0 0.002
}

@test "strokes stick to a model, wherever it is and however large" {
    loose 'looseness=1' "${FEW[@]}" --pass albedo
    mv picture first
    for size in 0.0001 10000; do
        loose "looseness=1 scale=$size at=0,$size,0 rotate=0,90,0" "${FEW[@]}" --pass albedo \
            -e "set camera at=$(awk "BEGIN { print 4 * $size }"),$size,0 look=0,$size,0"
        near "$(apart first)" 0 0.003
    done
}

@test "strokes are sized on the model, not on the screen" {
    loose 'looseness=1' -n 16 --history 0 --pass albedo
    pixels picture | awk '{ print $3 }' >small
    loose 'looseness=1' -n 4 --history 0 --pass albedo -s 192x192
    pixels picture | awk '$1 % 3 ~ /1\.5/ && $2 % 3 ~ /1\.5/ { print $3 }' >large
    near "$(paste small large | awk '{ sum += ($1 - $2) ^ 2 } END { print sum / NR }')" 0 0.003
}

@test "a keyed looseness changes by degrees, and a frame is the same alone as in its film" {
    local film=(-e 'frames 1-9' -e 'set instance looseness@1=0.5 looseness@9=0.9' --pass albedo)
    splat-render -s 96x96 -n 4 --history 0 "${FRONT[@]}" "${film[@]}" <"$BATS_FILE_TMPDIR/ball.vq" \
        | splat-taa -f pfm -o %d.pfm
    loose 'opacity=1' -s 96x96 -n 4 --history 0 "${film[@]}" --frames 9 -j 1
    cmp 9.pfm picture
    local whole
    whole=$(apart 1.pfm)
    for frame in {1..8}; do
        cp $((frame + 1)).pfm picture
        near "$(apart "$frame.pfm")" 0 "0.8 * $whole"
    done
}

@test "far off, strokes give way to splats of the same colour and size" {
    loose 'opacity=1' --pass albedo -e 'set camera at=0,0,16'
    local tight
    tight=$(mean r)
    loose 'looseness=0.4' --pass albedo -e 'set camera at=0,0,16'
    near "$(mean r)" "$tight" "0.15 * $tight" # half a pixel all round
    near "$(mean 'abs(r - 0.604)' 'd < 5')" 0 0.005
}

@test "strokes run along a rod, and ruffle scatters them" {
    model rod 0.01 'add cylinder radius=0.1 height=6 color=#888'
    # The mean change from each pixel to the one above it.
    upwards() {
        shoot "${FEW[@]}" -s 32x128 --pass albedo -e 'camera at=0,0,1.5' \
            -e "set instance looseness=1 brush=hatch $1" <rod.vq
        pixels picture | awk '$1 ^ 2 < 100 { if ($1 in last) sum += ($3 - last[$1]) ^ 2; last[$1] = $3 }
            END { print sum }'
    }
    above "$(upwards ruffle=1)" "1.3 * $(upwards ruffle=0)"
}

@test "impasto deepens the ridges and swells the outline" {
    local close=("${FEW[@]}" --pass normal -e 'set camera fov=4')
    loose 'looseness=1 impasto=0' "${close[@]}"
    local flat
    flat=$(mean '1 - b')
    loose 'looseness=1 impasto=1' "${close[@]}"
    above "$(mean '1 - b')" "1.5 * $flat"

    loose 'looseness=1 impasto=0' "${FEW[@]}" --pass albedo
    flat=$(mean 'r > 0')
    loose 'looseness=1 impasto=1' "${FEW[@]}" --pass albedo
    above "$(mean 'r > 0')" "$flat + 0.01"
}

@test "thick paint stands up from a floor that is seen edge on" {
    model floor 0.05 'add box size=4,0.2,4 at=0,-0.1,0 color=#888'
    skyline() {
        shoot "${FEW[@]}" --pass albedo -e 'camera at=0,0.001,6 look=0,0,0 fov=10' \
            -e "set instance $1" <floor.vq
        mean 'r > 0.02' 'y > 4 && y < 12'
    }
    near "$(skyline looseness=0)" 0 0
    above "$(skyline 'looseness=1 impasto=1')" "0.3 + $(skyline 'looseness=1 impasto=0')"
}

@test "a sun throws the outline of the strokes, which follows their keys" {
    local under=(-s 96x96 -n 4 --history 0 -e 'ground at=0,-3,0 color=#fff' -e 'sun from=0,1,0 size=0'
        -e 'set camera at=0,-1.8,0 look=0,-3,-0.0001 fov=110') # 28 pixels to a unit
    loose 'looseness=0' "${under[@]}"
    near "$(mean 'r < 0.5' 'd > 29.5')" 0 0
    loose 'looseness=1 impasto=1' "${under[@]}"
    near "$(mean 'r < 0.5' 'd < 26')" 1 0
    near "$(mean 'r < 0.5' 'd > 29.5 && d < 32')" 0.5 0.4
    sprigged spike '' "${under[@]}"
    near "$(mean 'r < 0.5' 'd > 37 && d < 40')" 0.45 0.4

    local film=("${under[@]}" -e 'frames 1-2' -e 'set instance looseness=1 ruffle@1=0 ruffle@2=1')
    splat-render "${FRONT[@]}" "${film[@]}" <"$BATS_FILE_TMPDIR/ball.vq" | splat-taa -f pfm -o %d.pfm
    loose 'opacity=1' "${film[@]}" --frames 2
    cmp 2.pfm picture
}

@test "a model as a brush stands out whole on every side, in its own colours times the surface's" {
    for eye in 0,0,6 0,-6,0.1; do
        sprigged spike impasto=1 -n 1 --history 0 -s 128x128 --pass albedo -e "set camera at=$eye"
        near "$(mean 'g > 0' 'd < 38')" 1 0 # the ball reaches to 40
        near "$(mean 'g > 0' 'd > 59 && d < 63')" 0.45 0.35
        near "$(mean r 'd > 60')" 0 0.001
        near "$(mean g 'd > 59 && g > 0')" 0.246 0.03
    done
}

@test "close up, a model as a brush has no gaps, and its own normals and depths" {
    local close=(-n 1 --history 0 -e 'set camera fov=4')
    sprigged bead 'underlay=#00f impasto=1' "${close[@]}" --pass albedo
    # Where the ball shows, no pixel has bead on both sides.
    near "$(pixels picture | awk '{ bead = $3 > $5; holes += bead && !last && before && $1 > -30
        before = last; last = bead } END { print holes }')" 0 6
    sprigged bead impasto=1 "${close[@]}" --pass normal
    above "$(mean 'b < 0.85')" 0.15
    near "$(mean 'b < -0.3')" 0 0.002
    sprigged bead impasto=1 "${close[@]}" --pass depth
    above "$(mean 'r < 2.9')" 0.3
}

@test "models as brushes hide a thing among them, and are hidden by one before them" {
    model plate 0.02 'add box size=0.6,0.6,0.04 color=#00f'
    covered() {
        sprigged spike '' "${FEW[@]}" --pass albedo -e 'model plate file=plate.vq' -e "instance plate at=0,0,$1"
        mean '1 - b' 'd < 8'
    }
    near "$(covered 1.1)" 0.55 0.4
    near "$(covered 1.8)" 0 0.001
}

@test "models as brushes come and go by degrees, alike in any order, and blur" {
    local film=(-e 'frames 1-9' -e "brush b file=$BATS_FILE_TMPDIR/bead.vq" --pass normal "${FEW[@]}"
        -e 'set instance brush=b looseness@1=0.8 looseness@9=0.88')
    splat-render -s 64x64 "${FRONT[@]}" "${film[@]}" <"$BATS_FILE_TMPDIR/ball.vq" | splat-taa -f pfm -o %d.pfm
    loose 'opacity=1' "${film[@]}" --frames 9 -j 1
    cmp 9.pfm picture
    near "$(apart 7.pfm)" 0 "0.65 * $(apart 1.pfm)"

    local lens=(-n 16 --history 0 --pass normal -e 'set camera focus=2') sharp
    sprigged bead '' "${lens[@]}"
    sharp=$(mean 'r ^ 2' 'd < 8')
    sprigged bead '' "${lens[@]}" -e 'set camera aperture=0.2'
    above "$sharp" "1.5 * $(mean 'r ^ 2' 'd < 8')"
}

@test "the automatic camera frames models that stand out as brushes" {
    shoot -n 1 --history 0 --pass albedo -e "brush b file=$BATS_FILE_TMPDIR/spike.vq" \
        -e 'set instance looseness=1 brush=b impasto=1' <"$BATS_FILE_TMPDIR/ball.vq"
    near "$(mean g 'd > 31')" 0 0
    above "$(mean 'g > 0' 'd > 22 && d < 25')" 0.1
}

@test "models as brushes report the motion of their instance" {
    local film=(-s 128x128 --pass albedo --frames 2 --history 0 -e 'camera at=0,0,6 look=0,0,0' -e 'frames 1-3'
        -e "brush b file=$BATS_FILE_TMPDIR/spike.vq" -e 'set instance looseness=1 brush=b impasto=1'
        -e 'set instance at@1=-0.3,0,0 at@3=0.3,0,0' "$BATS_FILE_TMPDIR/ball.vq")
    local tips='abs(x) < 20 && abs(y) > 52 && abs(y) < 60' sharp
    shoot -n 1 "${film[@]}"
    sharp=$(mean 'g < 0.02' "$tips")
    splat-render -n 1 "${film[@]}" | splat-blur -f pfm -o picture
    above "$sharp" "0.05 + 3 * $(mean 'g < 0.02' "$tips")"
}

@test "far off, a model as a brush leaves its colour" {
    model red 0.1 'add sphere radius=0.5 color=#f00'
    loose 'looseness=0.5 brush=b' -e 'brush b file=red.vq' "${FEW[@]}" --pass albedo -e 'set camera at=0,0,20'
    near "$(mean r 'd < 4')" 0.604 0.02
    near "$(mean g 'd < 4')" 0 0.005
}

@test "the underlay shows between strokes, and under highlights" {
    loose 'looseness=1 brush=hatch underlay=#00f' "${FEW[@]}" -s 128x128 --pass albedo
    near "$(mean 'b > r' 'd < 50')" 0.3 0.27
    loose 'looseness=0.5 underlay=#00f' "${FEW[@]}" -s 128x128 -e 'sun from=0,0,1'
    above "$(mean 'b / r' 'd < 8')" "1.3 * $(mean 'b / r' 'd > 25 && d < 40')"
}

@test "strokes share their instance's tint and opacity" {
    loose 'looseness=1 opacity=0.5 tint=#f00' -n 16 --history 0 --pass albedo
    near "$(mean r 'd < 25')" '0.604 / 2' 0.03
    near "$(mean g 'd < 25')" 0 0.005
    loose 'looseness=1 opacity=0' "${FEW[@]}" --pass albedo
    near "$(mean r)" 0 0
}

@test "strokes go out of focus" {
    local lens=(-n 16 --history 0 --pass albedo -e 'set camera focus=2')
    loose 'looseness=1' "${lens[@]}"
    local sharp
    sharp=$(mean '(r - 0.604) ^ 2' 'd < 15')
    loose 'looseness=1' "${lens[@]}" -e 'set camera aperture=0.6'
    above "$sharp" "2 * $(mean '(r - 0.604) ^ 2' 'd < 15')"
}

@test "broad strokes behind a tight thing stay off it" {
    model pebble 0.01 'add sphere radius=0.15 color=#0f0'
    loose 'looseness=1' "${FEW[@]}" --pass albedo -e 'model pebble file=pebble.vq' \
        -e 'instance pebble at=0,0,1.05'
    near "$(mean r 'd < 4')" 0 0

    # To the very pixel, though strokes so broad are drawn four pixels at a time.
    pebble() {
        loose "$1" -n 4 --history 0 --pass albedo -s 65x63 -e 'set camera fov=8' \
            -e 'model pebble file=pebble.vq' -e 'instance pebble at=0,0,1.6 tint=#0f0'
        mean 'r == 0'
    }
    near "$(pebble looseness=1)" "$(pebble looseness=0)" 0
}

@test "strokes that reach behind the eye leave no hole" {
    model floor 0.05 'add box size=8,0.2,8 at=0,-0.1,0 color=#888'
    shoot -n 1 --history 0 --pass albedo -e 'camera at=0,0.05,0 look=0,0,-1 fov=90 aperture=0.01' \
        -e 'set instance looseness=1' <floor.vq
    near "$(mean 'r > 0.05 && r < 1' 'y < -4')" 1 0
    above "$(mean 'abs(r - 0.246)' 'y < -4')" 0.005
}

@test "a picture or a model serves as a brush, in a packed scene too" {
    model ring 0.04 'add torus radius=1 tube=0.15 rotate=90,0,0 color=#fff'
    splat-render -s 48x48 "${FEW[@]}" "${FRONT[@]}" -e 'set camera at=0,0,5' -e sky <ring.vq \
        | splat-taa --alpha -o ring.png
    cp "$BATS_FILE_TMPDIR/ball.vq" .
    for file in ring.vq ring.png; do
        printf '%s\n' 'model ball file=ball.vq' "brush oil file=$file" \
            'instance ball looseness=1 brush=oil underlay=#00f' | splat-scene -o scene.pack
        rm "$file"
        shoot "${FEW[@]}" "${FRONT[@]}" -s 128x128 --pass albedo <scene.pack
        near "$(mean 'b > r' 'd < 50')" 0.3 0.27
    done
}

@test "each frame of a sequence is painted, and a speck of a model too" {
    model grow 0.04 $'frames 1-2\nadd sphere radius@1=0.5 radius@2=1 color=#c84'
    splat-render -s 64x64 "${FEW[@]}" "${FRONT[@]}" --pass albedo -e 'set instance looseness=1' <grow.vq \
        | splat-taa -f pfm -o %d.pfm
    cp 2.pfm picture
    above "$(mean 'abs(r - 0.604)' 'd > 20 && d < 28')" 0.02
    model speck 1 'add sphere radius=0.6'
    shoot "${FEW[@]}" --pass albedo -e 'set instance looseness=1' <speck.vq
    above "$(mean r)" 0.01
}

@test "a brush that is unknown, blank or a sequence is refused at its line" {
    cp "$BATS_FILE_TMPDIR/ball.vq" .
    printf '%s\n' 'model ball file=ball.vq' 'instance ball brush=knive' >a.scene
    refuses "a.scene:2: there is no brush 'knive'; did you mean knife?" splat-scene a.scene -o out
    refuses 'did you mean mine?' splat-render ball.vq -o out -e 'brush mine file=ball.vq' \
        -e 'instance bare brush=mime'

    splat-render ball.vq -s 8x8 -e 'sun intensity=0' "${FEW[@]}" | splat-taa -o black.png
    refuses '-e:1: this brush is blank' splat-render ball.vq -o out -e 'brush b file=black.png' \
        -e 'set instance looseness=1 brush=b'
    sdf-eval --voxel 0.2 --frames 2 <<<$'frames 1-2\nadd sphere radius=1\nsubtract sphere radius@1=0.5 radius@2=2' \
        | splat-cluster | splat-vq -o void.vq
    refuses '-e:1: this brush is blank' splat-render ball.vq -o out -e 'brush b file=void.vq' \
        -e 'set instance looseness=1 brush=b'
    model grow 0.2 $'frames 1-2\nadd sphere radius@1=0.5 radius@2=1'
    refuses '-e:1: grow.vq has several frames' splat-render ball.vq -o out -e 'brush b file=grow.vq' \
        -e 'set instance brush=b'
    [[ ! -e out ]]
}
