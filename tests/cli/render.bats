#!/usr/bin/env bats
# One model through splat-render, against closed forms. At 64 pixels and 30 degrees, one unit at a
# depth of one is 119.4 pixels.

load common
load pictures

WHITE='add sphere radius=1 color=#fff'
ONCE=(-n 1 --history 0)

@test "one sample has no holes, from far off to three voxels away" {
    model ball 0.02 "$WHITE"
    for distance in 30 8 4 1.5 1.06; do
        shoot "${ONCE[@]}" --pass depth -e "camera at=0,0,$distance" <ball.vq
        radius="119.4 / sqrt($distance ^ 2 - 1)"
        near "$(mean "r < $distance - 1.03 || r > $distance" "d < 0.9 * $radius - 1.2")" 0 0
        near "$(mean "r > 0 && d > 1.03 * $radius + 2.5")" 0 0
    done
}

@test "--no-cull draws every finest splat, and leaves no holes however small they are" {
    model ball 0.02 "$WHITE"
    finest=$(splat-info ball.vq | awk '$1 == "splats" { print $2 }')
    for distance in 30 4.5; do
        shoot "${ONCE[@]}" --no-cull --stats --pass lod -e "camera at=0,0,$distance" <ball.vq 2>stats
        grep -q "\"splats_drawn\": $finest," stats
        near "$(mean 'r != 1' "d < 119.4 / sqrt($distance ^ 2 - 1) - 1.2")" 0 0
    done
}

@test "creases and corners have no holes, whichever way they are turned" {
    model room 0.02 'add box size=2,2,2 rotate=11,23,5
subtract box size=1.5,1.5,1.5 rotate=11,23,5
add cylinder radius=0.3 height=1.8 at=0.4,0,-0.5 rotate=40,0,30'
    for look in 1,1,-1 -1,-1,-1 1,-1,1 -1,0.3,1; do
        shoot "${ONCE[@]}" -s 200x200 --pass depth -e "camera at=-0.2,0,0.2 look=$look fov=100" <room.vq
        near "$(mean 'r == 0')" 0 0
    done
}

@test "a plate thinner than a voxel shows from both sides" {
    model plate 0.02 'add box size=2,2,0.002 rotate=5,9,0 color=#fff'
    for z in 4 -4; do
        shoot "${ONCE[@]}" --pass albedo -e "camera at=0,0,$z" <plate.vq
        near "$(mean r 'd < 24')" 1 0.001
    done
}

@test "right is right, up is up, and an outline is where it should be" {
    model marks 0.01 'add sphere radius=0.3 at=0.6,0,0 color=#f00
add sphere radius=0.3 at=0,0.6,0 color=#0f0'
    shoot --pass albedo -e 'camera at=0,0,4 look=0,0,0' <marks.vq
    near "$(mean x 'r > 0.5')" '119.4 * 0.6 / 4' 0.3
    near "$(mean y 'g > 0.5')" '119.4 * 0.6 / 4' 0.3
    near "$(mean 'r * 4096')" '3.1416 * (119.4 * 0.3 / 4) ^ 2' 16
}

@test "matte follows the cosine, with no acne" {
    model ball 0.02 "$WHITE"
    shoot -e 'camera at=0,0,1000 fov=0.12223' -e 'sun from=1,0,0 intensity=2' <ball.vq
    near "$(mean 'abs(r - 2 * x / 30)' 'x > 4 && d < 28')" 0 0.02
    near "$(mean r 'x < -2')" 0 0
}

@test "under an even sky, no white material gains or loses light" {
    for material in '' gloss=0.5 gloss=1 'metal=1 gloss=0.3'; do
        model ball 0.04 "$WHITE $material"
        shoot -n 8 --history 0 -e 'camera at=0,0,4' -e 'sky intensity=2' <ball.vq
        near "$(mean r 'd < 28')" 2 0.04
    done
}

@test "gloss makes a highlight, metal colours it, and glow needs no light" {
    local lit=(-n 4 --history 0 -e 'camera at=0,0,4' -e 'sun from=0,0,1')
    model ball 0.04 'add sphere radius=1 color=#f00 gloss=0.7'
    shoot "${lit[@]}" <ball.vq
    near "$(mean 'g > 0.3' 'd < 1')" 1 0
    near "$(mean g 'd > 15')" 0 0.01
    model ball 0.04 'add sphere radius=1 color=#f00 gloss=0.7 metal=1'
    shoot "${lit[@]}" <ball.vq
    near "$(mean 'r > 5 && g < 0.05' 'd < 1')" 1 0
    model ball 0.04 "$WHITE glow=3"
    shoot "${ONCE[@]}" -e 'camera at=0,0,4' -e 'sky intensity=0' <ball.vq
    near "$(mean r 'd < 20')" 3 0.01
}

@test "a shadow is sharp from a small sun, and as wide as geometry says from a large one" {
    model roof 0.04 'add box size=4,0.1,4 at=-2,2,0'
    local below=(-e 'ground at=0,0,0 color=#fff' -e 'camera at=0,1.194,0 look=0,0,0 fov=53.13')
    shoot "${below[@]}" -e 'sun from=0,1,0' <roof.vq
    near "$(mean r 'x < -4')" 0 0.01
    near "$(mean r 'x > 4')" 1 0.01
    # The penumbra reaches 2 tan(10) = 0.353 units, or 18.9 pixels, each way.
    shoot "${below[@]}" -e 'sun from=0,1,0 size=20' <roof.vq
    near "$(mean r 'abs(x + 9.5) < 1')" 0.196 0.08
    near "$(mean r 'abs(x - 9.5) < 1')" 0.804 0.08
    near "$(mean r 'x > 23')" 1 0.01
}

@test "what is out of view hides its share of the sky" {
    model scene 0.02 'add box size=3,0.1,3 at=0,-0.05,0
add sphere radius=0.5 at=0,1,0'
    shoot --pass ao -e 'camera at=0,0.6,2 look=0,0,0 fov=2' <scene.vq
    near "$(mean r)" 0.75 0.03
}

@test "no light gets into a closed room" {
    model room 0.03 'add box size=3,3,3 hollow=0.15 rotate=10,20,5'
    shoot -n 8 --history 0 -e sky -e 'sun from=1,2,1' -e 'camera at=0.8,0,0.8 look=-1,-0.5,-1 fov=80' <room.vq
    near "$(mean r)" 0 0.005
}

@test "levels coarsen with distance, and fade into one another" {
    model ball 0.01 "$WHITE"
    for octave in 0 1 2; do
        shoot --pass lod -e "camera at=0,0,$((8 << octave))" <ball.vq
        near "$(mean r 'd < 2')" "1 + log(0.01 ^ -1 * (8 * 2 ^ $octave - 1) / 119.4) / log(2)" 0.2
    done
}

@test "the automatic camera holds the whole model, at any aspect" {
    model ring 0.05 'add torus radius=2 tube=0.5 at=100,-40,7 color=#fff'
    for size in 96x32 32x96; do
        shoot "${ONCE[@]}" -s "$size" --pass albedo <ring.vq
        edge="abs(x) / ${size%x*} > 0.48 || abs(y) / ${size#*x} > 0.48"
        near "$(mean r "$edge")" 0 0
        near "$(mean r)" 0.25 0.22
    done
}

@test "map coordinates give the picture that the origin gives" {
    model here 0.0625 "$WHITE"
    model there 0.0625 "$WHITE at=500000,300,5400000"
    splat-render -s 64x64 here.vq | splat-taa -o here.png
    splat-render -s 64x64 there.vq | splat-taa -o there.png
    splat-diff here.png there.png
}

@test "clusters give the picture that their model gives" {
    sdf-eval -r 40 <<<"$BALL" | splat-cluster -o clusters
    shoot "${ONCE[@]}" <clusters
    mv picture first
    splat-vq clusters | shoot "${ONCE[@]}"
    cmp first picture
}

@test "threads and odd sizes do not change the bytes" {
    model ball 0.04 "$BALL"
    splat-render -s 67x33 -j 1 -e ground ball.vq >one
    splat-render -s 67x33 -j 3 -e ground ball.vq | cmp - one
}

@test "a bad option or line is refused, with its place" {
    model ball 0.2 "$BALL"
    exits 2 'no size' splat-render -s 640 ball.vq
    refuses "-e:2: no line of a scene starts with 'sum'; did you mean sun?" splat-render -e sky -e sum ball.vq
    refuses '-e:1: at frame 1 the camera is at the point' splat-render -e 'camera at=1,1,1 look=1,1,1' ball.vq
    refuses "camera's up" splat-render -e 'camera at=0,0,3 look=0,0,0 up=0,0,1' ball.vq
    refuses 'no direction' splat-render -e 'sun from=0,0,0' ball.vq
    refuses 'scale cannot be zero' splat-render -e 'set instance scale=1,0,1' ball.vq
    refuses 'no frame 2' splat-render --frames 2 ball.vq
}

@test "stray points do not spoil the framing" {
    awk 'BEGIN {
        print "ply\nformat ascii 1.0\nelement vertex 4010"
        print "property float x\nproperty float y\nproperty float z\nend_header"
        for (i = 0; i < 4000; i++) { y = i / 2000 - 1; r = sqrt(1 - y * y); print r * cos(i * 2.4), y, r * sin(i * 2.4) }
        for (i = 0; i < 10; i++) print 90 * cos(i), 70 * sin(3 * i), 80 * sin(i)
    }' | splat-convert | splat-cluster | shoot "${ONCE[@]}" --pass depth
    near "$(mean 'r > 0')" 0.5 0.2
}

@test "a lumpy model is as bright from afar as its finest splats are" {
    make-sculpt clay 1500 | sdf-eval --voxel 0.012 | splat-cluster | splat-vq -o clay.vq
    lit=(-n 16 --history 0 -s 24x24 -e 'camera at=0,0,8' -e 'sun from=1,2,1')
    shoot "${lit[@]}" --no-cull <clay.vq
    truth=$(mean r)
    shoot "${lit[@]}" <clay.vq
    near "$(mean "r / $truth")" 1 0.15
}

@test "a moving lens leaves no grain in its blur, even with no history" {
    model ball 0.04 'add sphere radius=0.6 color=#fff glow=1'
    film=(--frames 2 --history 0 -e 'frames 1-2' -e 'sky intensity=0'
        -e 'camera at@1=0.1,0,4 at@2=0,0,4 focus=2 aperture=0.4')
    shoot "${film[@]}" <ball.vq
    # Each pixel against the mean of the two beside it.
    grain=$(pixels picture | awk '{ sum += (($3 + b) / 2 - a) ^ 2; b = a; a = $3 } END { print sqrt(sum / NR) }')
    near "$grain" 0 0.02
}
