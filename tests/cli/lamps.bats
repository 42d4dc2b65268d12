#!/usr/bin/env bats
# Lamps and spots, against closed forms.

load common
load pictures

# What white ground gets at the distance d, in pixels, from under a lamp at a height of 1.
OPEN='(1 + d * d / 256) ^ -1.5'

@test "a lamp falls off with the square of the distance, and leaves no acne" {
    model floor 0.04 'add box size=5,0.2,5 at=0,-0.1,0 color=#fff'
    from_above 'model floor file=floor.vq' 'instance floor' 'set ground at=0,-1,0' \
        'lamp at=0,1,0 intensity=2 color=#f0f'
    near "$(mean "abs(r / ($OPEN) - 2)")" 0 0.03
    near "$(mean g)" 0 0
}

@test "a spot lights only its cone, whose rim is as soft as asked" {
    from_above 'spot at=0,1,0 angle=90 soft=0'
    near "$(mean "r / ($OPEN)" 'd < 14.5')" 1 0.01
    near "$(mean r 'd > 17.5')" 0 0
    from_above 'spot at=0,1,0 angle=90 soft=1'
    near "$(mean "r / ($OPEN)" 'abs(d - 6.6) < 0.5')" 0.5 0.05
}

@test "a shadow is where it should be, and a radius softens it" {
    model ball 0.02 'add sphere radius=0.25'
    local ball=('model ball file=ball.vq' 'instance ball at=-3,3,0')
    # From a distance of 4.24, the ball spans 0.118 radians; the ground is as far again.
    from_above "${ball[@]}" 'lamp at=-6,6,0 intensity=101.8'
    near "$(mean r 'd < 6')" 0 0
    near "$(mean r 'abs(x) < 2 && abs(abs(y) - 11) < 1')" 1 0.02
    from_above "${ball[@]}" 'lamp at=-6,6,0 intensity=101.8 radius=0.3'
    near "$(mean r 'd < 2')" 0 0.02
    near "$(mean r 'abs(x) < 2 && abs(abs(y) - 8) < 1')" 0.55 0.12
}

@test "no light passes the walls of a closed room, however coarse its maps" {
    model room 0.03 'add box size=2,1.5,2 at=0,0.6,0 hollow=0.06 rotate=0,20,0'
    local lamps
    mapfile -t lamps < <(awk 'BEGIN { for (i = 0; i < 200; i++)
        print "lamp radius=" i % 2 / 10, "at=" 0.6 * sin(i) "," 0.1 + i / 200 "," 0.6 * cos(i * 1.7) }')
    from_above 'model room file=room.vq' 'instance room' "${lamps[@]}" 'set lamp intensity=0.01'
    near "$(mean r)" 0 0.0005
}

@test "a lamp shines out of a solid, a glowing bulb or its own radius, and through a sheer shade" {
    local fitting sculpt radius share
    for fitting in '|0|1' 'hollow=0.03 glow=1|0|1' 'hollow=0.03|0.3|1' 'hollow=0.03 opacity=0.4|0|0.6' \
        'hollow=0.03|0|0'; do
        IFS='|' read -r sculpt radius share <<<"$fitting"
        model bulb 0.015 "add sphere radius=0.2 $sculpt"
        from_above 'model bulb file=bulb.vq' 'instance bulb at=0,1,0' "lamp at=0,1,0 radius=$radius"
        near "$(mean "abs(r / ($OPEN) - $share)" 'd > 6')" 0 0.02
    done
}

@test "what glows far from a lamp still casts a shadow" {
    model ball 0.02 'add sphere radius=0.25 glow=1'
    from_above 'model ball file=ball.vq' 'instance ball at=-3,3,0' 'lamp at=-6,6,0 intensity=100'
    near "$(mean r 'd < 6')" 0 0
}

@test "many lamps add up to their sum, with little noise" {
    local lamps
    mapfile -t lamps < <(awk 'BEGIN { for (i = 0; i < 81; i++)
        print "lamp at=" i % 9 - 4 ",0.5," int(i / 9) - 4, "intensity=" 1 + i % 2 }')
    from_above "${lamps[@]}"
    pixels picture | awk '{ sum = 0
        for (i = 0; i < 81; i++)
            sum += (1 + i % 2) / 2 * (($1 / 16 - i % 9 + 4) ^ 2 + ($2 / 16 + int(i / 9) - 4) ^ 2 + 0.25) ^ -1.5
        error = $3 / sum - 1; bias += error; noise += error ^ 2 }
        END { print bias / NR, sqrt(noise / NR) }' >errors
    read -r bias noise <errors
    near "$bias" 0 0.005
    near "$noise" 0 0.025
}

@test "a spot throws its cookie upright, and a lamp wraps one round itself" {
    paint cookie.pfm 32 32 'u > 0.5' 'v > 0.5' 1
    from_above 'spot at=0,1,0 angle=120 cookie=cookie.pfm'
    near "$(mean 'abs(r / b - (x > 0)) + abs(g / b - (y > 0))' 'd < 20 && abs(x) > 3 && abs(y) > 3')" 0 0.01
    from_above 'lamp at=0,1,0 cookie=cookie.pfm'
    near "$(mean 'abs(r / b - (x > 0)) + g' 'abs(x) > 6')" 0 0.01
}

@test "a ground with no colour shows a lamp's shadow" {
    model ball 0.02 'add sphere radius=0.25'
    from_above 'model ball file=ball.vq' 'instance ball at=-3,3,0' 'ground at=0,0,0' \
        'lamp at=-6,6,0 intensity=101.8' sky
    near "$(mean r 'd < 6')" 0.5 0.03
    near "$(mean r 'abs(y) > 14')" 1 0.02
}

@test "lamps move with keys and groups, and a frame is the same alone as in its film" {
    model ball 0.04 'add sphere radius=0.25'
    printf '%s\n' 'model ball file=ball.vq' 'instance ball at=0,0.3,0' 'ground at=0,0,0 color=#fff' \
        'camera at=0,1000,0 look=0,0,0 fov=0.22918' 'frames 1-3' 'group arm rotate@1=0,0,0 rotate@3=0,90,0' \
        'spot at=1,1,0 in=arm intensity@1=0 intensity@3=1' 'lamp at=9,'{1,2,3,4}',0 color=#00f' \
        | splat-scene -o film.pack
    splat-render -s 64x64 -n 2 --history 0 film.pack | splat-taa -o 'film.%d.pfm'
    shoot -n 2 --history 0 --frames 3 <film.pack
    cmp picture film.3.pfm
    near "$(mean y 'r > 0.5')" 16 0.3
}

@test "faulty lamps are refused with their line" {
    model ball 0.1 'add sphere radius=1'
    refuses ':1: at frame 1 the spot is at the point' splat-scene <<<'spot at=1,2,3 look=1,2,3'
    refuses ':2: at frame 1 the scale is zero' splat-scene <<<$'group g scale=1e-11,1e-11,1e-20\nlamp in=g'
    refuses ':1: ' splat-scene <<<'spot angle=181'
    refuses 'give an EXR, a PNG or a PFM' splat-scene <<<'lamp cookie=ball.vq'
}

@test "polished metal mirrors a wide lamp as brightly from low down as from above" {
    model mirror 0.05 'add box size=4,0.2,4 at=0,-0.1,0 color=#fff metal=1 gloss=1'
    for place in 10,2 5,9; do
        printf '%s\n' 'model mirror file=mirror.vq' 'instance mirror' "lamp at=-$place,0 radius=1 shadow=0" \
            "camera at=$place,0 look=0,0,0 fov=2" | splat-scene | shoot -n 4 --history 0
        near "$(mean r 'd < 4')" 1 0.2
    done
}
