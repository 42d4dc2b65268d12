#!/usr/bin/env bats
# Skies from panoramas, against closed forms.

load common
load pictures

@test "a panorama's middle is towards -Z, and it turns and dims as told" {
    paint sky.pfm 128 64 'u > 0.5' 'v > 0.5' 'u > 0.25 && u < 0.75'
    splat-scene <<<$'sky file=sky.pfm intensity=2\ncamera at=0,0,1 look=0,0,0 fov=90' -o sky.pack
    shoot <sky.pack
    near "$(mean 'abs(r - 2 * (x > 0)) + abs(g - 2 * (y > 0)) + abs(b - 2)' 'abs(x) > 4 && abs(y) > 4')" 0 0.01
    shoot -e 'set sky rotate=0,90,0 color=#0ff' <sky.pack
    near "$(mean 'r + abs(b - 2 * (x < 0))' 'abs(x) > 4')" 0 0.01
}

@test "the lens spreads a point of the backdrop into a disc" {
    paint sky.pfm 256 128 '256 * (int(u * 256) == 128 && int(v * 128) == 64)' 0 0
    splat-scene <<<$'sky file=sky.pfm\ncamera at=0,0,1 look=0,0,0' -o sky.pack
    shoot <sky.pack
    local sharp
    sharp=$(mean r)
    shoot -e 'set camera aperture=0.3' <sky.pack
    near "$(mean "r / $sharp")" 1 0.05
    near "$(mean "r / $sharp" 'd < 11')" '4096 / (3.1416 * (0.15 * 119.4) ^ 2)' 0.4
    near "$(mean r 'd > 28')" 0 0.001
}

@test "matte takes the cosine's share of half a sky, and a mirror shows its edge" {
    paint sky.pfm 64 32 'v > 0.5' 1 0
    local lit=(-n 8 --history 0 -e 'camera at=0,0,1000 fov=0.12223' -e 'sky file=sky.pfm')
    model ball 0.04 'add sphere radius=1 color=#fff'
    shoot "${lit[@]}" <ball.vq
    near "$(mean 'abs(r - 0.5 - y / 60) + abs(g - 1)' 'd < 27')" 0 0.025
    model ball 0.04 'add sphere radius=1 color=#fff metal=1 gloss=1'
    shoot "${lit[@]}" <ball.vq
    near "$(mean 'abs(r - (y > 0))' 'd < 25 && abs(y) > 2')" 0 0.02
}

@test "a sun in a panorama keeps its light, and casts a sharp shadow" {
    # One texel of 0.000426 steradians, 44 degrees above +X: it gives the ground 0.39.
    paint sky.pfm 256 128 '(int(u * 256) == 192 && int(v * 128) == 95) ? 4096 : 0.25' 0.25 0
    model ball 0.02 'add sphere radius=0.5'
    from_above 'model ball file=ball.vq' 'instance ball at=3,3,0' 'sky file=sky.pfm'
    near "$(mean 'abs(r - g)' 'd < 4')" 0 0.002
    near "$(mean 'abs(r - g - 0.39)' 'abs(y) > 12')" 0 0.015
}

@test "a wide light in a panorama casts its shadow away from itself" {
    paint sky.pfm 64 32 '4 * (u > 0.7 && u < 0.8 && v > 0.68 && v < 0.82)' 0 0
    model ball 0.02 'add sphere radius=0.7'
    from_above 'model ball file=ball.vq' 'instance ball at=1,1,0' 'sky file=sky.pfm'
    near "$(mean "r / $(mean r 'y > 28')" 'd < 3')" 0 0.03
    near "$(mean "abs(r / $(mean r 'y > 28') - 1)" 'x > 30')" 0 0.02
}

@test "an EXR serves as a panorama, and packs at four bytes a pixel" {
    splat-scene <<<$'sky color=#f00 ground=#00f\ncamera at=0,0,1 look=0,0,0' \
        | splat-render -s 1200x600 -n 1 --history 0 | splat-taa -o sky.exr
    splat-scene <<<$'sky file=sky.exr\ncamera at=0,0,1 look=0,0,0 fov=160' -o sky.pack
    near "$(wc -c <sky.pack)" '1200 * 600 * 4' 2000
    shoot <sky.pack
    near "$(mean 'abs(r - (y > 0)) + abs(b - (y < 0))' 'abs(y) > 2')" 0 0.01
}

@test "a panorama past the limit is halved" {
    paint sky.pfm 8200 2 '2 * (int(u * 8200) % 2)' 0 0
    splat-scene <<<'sky file=sky.pfm' -o sky.pack
    near "$(wc -c <sky.pack)" '4100 * 4' 1000
    shoot <sky.pack
    near "$(mean 'abs(r - 1)')" 0 0.01
}

@test "faulty skies are refused with their line" {
    paint sky.pfm 2 1 1 1 1
    refuses ':1: a panorama has its own lower half' splat-scene <<<'sky file=sky.pfm ground=#333'
    refuses ':1: ' splat-scene <<<'sky file=missing.exr'
    head -c 20 sky.pfm >short.pfm
    refuses ':1: ' splat-scene <<<'sky file=short.pfm'
}
