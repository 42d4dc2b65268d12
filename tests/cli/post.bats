#!/usr/bin/env bats
# splat-taa and splat-blur, on the flat world of make-frames. At its usual 96x64 the ball starts at
# x = -22.4, y = 9.6 and its shadow at y = -16, both with a radius of 9.6.

load common
load pictures

# resolve OPTION...: the last of 12 frames, in the file `picture`.
resolve() {
    make-frames --length 12 --frames 12 "$@" | splat-taa -o picture -f pfm
}

# against FILE VALUE [WHERE]: as `mean`, with e for the green of `picture` less that of FILE.
against() {
    paste <(pixels picture) <(pixels "$1") | awk "{ x = \$1; y = \$2; e = \$4 - \$9 }
        ${3:-1} { sum += $2; count++ } END { print sum / count }"
}

# truth OPTION...: that frame without noise, in the file `truth`.
truth() {
    resolve -n 400 --history 0 "$@" && mv picture truth
}

# levels FILE: a line for each byte of a one-frame Y4M of 96x64.
levels() {
    tail -c $((96 * 64 * 3 / 2)) "$1" | od -A n -v -t u1 -w1
}

@test "a still is the plain mean of its pictures" {
    make-frames --length 4 --history 0 | splat-taa -o raw.%d.pfm
    make-frames --length 4 --history 3 --frames 4 | splat-taa -o picture -f pfm
    worst=$(paste <(pixels picture) <(pixels raw.1.pfm) <(pixels raw.2.pfm) <(pixels raw.3.pfm) <(pixels raw.4.pfm) \
        | awk '{ e = ($3 - ($8 + $13 + $18 + $23) / 4) ^ 2; if (e > worst) worst = e } END { print sqrt(worst) }')
    near "$worst" 0 1e-6
}

@test "so is what stands beside something that moves" {
    resolve && mv picture still
    resolve --ball 0.01
    near "$(against still 'e * e < 1e-6' 'y < -5')" 1 0.1
}

@test "a frame is the same bytes alone, in a chunk, in the film and on any threads" {
    film=(make-frames -x 61 -y 37 --length 12 --ball 0.03 --pan -0.01 --shadow 0.02)
    "${film[@]}" | splat-taa -o whole.%d.pfm
    "${film[@]}" --frames 3,9-10 | splat-taa -j 1 -o part.%d.pfm
    "${film[@]}" | splat-taa --frames 12 -o part.%d.pfm
    for frame in 3 9 10 12; do
        cmp "whole.$frame.pfm" "part.$frame.pfm"
    done
    [ ! -e part.11.pfm ]
}

@test "history takes most of the noise out of a pan, and no light" {
    truth --pan 0.013 --noise 0.5
    resolve --pan 0.013 --noise 0.5 -n 1 --history 0
    raw=$(against truth 'e * e' 'x > -30')
    resolve --pan 0.013 --noise 0.5 -n 1
    near "$(against truth 'e * e' 'x > -30')" 0 "$raw / 5"
    near "$(against truth e)" 0 0.003
}

@test "a light leaves no trail, whether or not its motion is reported" {
    for kind in --ball --clay; do
        truth "$kind" 0.05 --glow 20
        resolve "$kind" 0.05 --glow 20
        near "$(against truth 'e > 0.15' '(x - 12.8) ^ 2 + (y - 9.6) ^ 2 > 12 ^ 2')" 0 0.002
        near "$(against truth e '(x - 12.8) ^ 2 + (y - 9.6) ^ 2 < 8 ^ 2')" 0 0.05
    done
}

@test "a shadow leaves no trail, and fading light does not lag" {
    truth --shadow 0.05
    resolve --shadow 0.05
    near "$(against truth e 'x > -20 && x < 1 && (y + 16) ^ 2 < 50')" 0 0.01
    truth --fade 0.1
    resolve --fade 0.1
    near "$(against truth e 'y < 0')" 0 0.015
}

@test "history that the renderer distrusts is not used" {
    truth --fade 0.01 --noise 0
    resolve --fade 0.01 --noise 0 --weight 0
    near "$(against truth e 'y < 0')" 0 0.001
}

@test "data passes are raw, still or moving" {
    for speed in 0 0.02; do
        make-frames --length 3 --frames 3 --pass depth --ball $speed | splat-taa --exposure 3 --bloom -f pfm -o picture
        near "$(mean r '(x + 21) ^ 2 + (y - 9.6) ^ 2 < 25')" 2 1e-5
        near "$(mean r 'y > 24')" 0 0
    done
    resolve --pass normal --ball 0.02
    near "$(mean b 'y < 0')" -1 1e-5
}

@test "--exposure scales light, and --alpha hides the sky" {
    make-frames >still
    splat-taa --exposure 2 -f pfm -o picture still
    near "$(mean g 'y > 24')" 1 0
    splat-taa --alpha -f pfm -o picture still
    near "$(mean g 'y > 24')" 0 0
    [ "$(splat-taa --alpha still | od -A n -j 25 -N 1 -t u1)" -eq 6 ]
    [ "$(splat-taa still | od -A n -j 25 -N 1 -t u1)" -eq 2 ]
}

@test "every format holds the same picture, at any size" {
    for size in '-x 1 -y 1' '-x 67 -y 35'; do
        # shellcheck disable=SC2086 # two options
        make-frames $size --length 2 --frames 2 --ball 0.02 >film
        splat-taa -o linear.pfm film
        splat-taa --tonemap none film | splat-diff linear.pfm -
        splat-taa -f exr film | splat-diff linear.pfm -
        splat-taa -f frames -z lz4 film | splat-taa -f pfm | splat-diff linear.pfm -
    done
}

@test "video has the scene's rate, BT.601 levels, and dither only on gradients" {
    make-frames | splat-taa -o sky.y4m
    [ "$(head -n 1 sky.y4m)" = 'YUV4MPEG2 W96 H64 F25:1 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED' ]
    # The flat top of the sky is 0.125, 0.25, 0.5 in linear light, and grades to grey from row 16.
    [ "$(levels sky.y4m | sed -n '1,960p' | sort -u)" -eq 129 ]
    [ "$(levels sky.y4m | sed -n '6145,6384p' | sort -u)" -eq 156 ]
    [ "$(levels sky.y4m | sed -n '7681,7920p' | sort -u)" -eq 108 ]
    [ "$(levels sky.y4m | awk 'NR > 17 * 96 && NR <= 21 * 96 && (NR - 1) % 96 > 50' | sort -u | wc -l)" -gt 4 ]
    [ "$(make-frames -x 7 -y 5 --length 3 | splat-taa -f y4m | tail -n +2 | wc -c)" = $((3 * (6 + 35 + 24))) ]
}

@test "neutral keeps ordinary colours, and both curves roll off where none clips" {
    make-frames >still
    top() { splat-taa -f y4m "$@" still >video && levels video | sed -n 1p; }
    [ "$(top)" = "$(top --tonemap none)" ]
    [ "$(top --exposure 3 --tonemap none)" -eq 235 ]
    for curve in neutral filmic; do
        near "$(top --exposure 3 --tonemap $curve | xargs)" 205 28
        [ "$(top --exposure 14 --tonemap $curve)" -eq 235 ]
        [ "$(top --exposure -30 --tonemap $curve)" -eq 16 ]
    done
}

@test "--bloom spreads light, and adds none" {
    make-frames --glow 50 >still
    splat-taa -o plain.pfm still
    splat-taa --bloom -f pfm -o picture still
    near "$(against plain.pfm e)" 0 0.005
    near "$(against plain.pfm 'e > 0.03' '((x + 22.4) ^ 2 + (y - 9.6) ^ 2 - 150) ^ 2 < 30 ^ 2')" 1 0
}

@test "splat-blur smears a thing over its motion, keeps its light, and leaves the rest sharp" {
    make-frames --length 2 --frames 2 --history 0 -n 16 --glow 100 --ball 0.3 >film
    splat-taa -o sharp.pfm film
    splat-taa -f frames film | splat-blur --shutter 1 -f pfm -o picture
    light=$(mean g)
    near "$(against sharp.pfm e)" 0 "$light * 0.03"
    near "$(mean "x * (g > 1) * g / $light")" "-3.2 * 0.7" 0.4
    near "$(mean "(x + 3.2) ^ 2 * (r > 1) * r / $(mean '(r > 1) * r')")" '9.6 ^ 2 / 4 + 19.2 ^ 2 / 12' 5
    near "$(against sharp.pfm 'e * e' 'y < -3')" 0 0
    splat-blur --shutter 0 -f pfm film | cmp - sharp.pfm
}

@test "several frames cannot share an image, and that is known before they come" {
    make-frames --length 2 >film
    refuses 'cannot share one image' splat-taa -o one.png < <(head -c 400 film)
    [ ! -e one.png ]
    splat-taa --frames 2 -o one.png film
}

@test "a stream that is cut after its last picture gives no image" {
    make-frames | head -c -4 >short
    refuses 'cut short' splat-taa short
    [ -z "$output" ]
    refuses 'cut short' splat-blur -o 'f%d.exr' short
    [ "$(ls)" = short ]
}

@test "a frame that is not there, and options that would be lost are refused" {
    make-frames --length 5 --frames 1,5 >film
    refuses 'there is no frame 3' splat-taa --frames 3 film
    exits 2 'not with -f frames' splat-taa -f frames --bloom film
}
