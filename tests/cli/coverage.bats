#!/usr/bin/env bats
# Small instances cover what their models do: no more, and with no gaps between tiles.

load common
load pictures

# silhouettes SIDE SAMPLES: shoots `copies`, black on white and from far off. A unit is a pixel.
silhouettes() {
    printf '%s\n' 'model thing file=thing.vq' 'include file=copies' 'set instance unlit=1 tint=#000' sky \
        "camera at=0,0,2000 look=0,0,0 fov=$(awk -v side="$1" 'BEGIN { print side * 0.028648 }')" \
        | splat-scene | shoot -s "$1x$1" -n "$2" --history 0
}

# copies SCALE ACROSS SIDE: a square of that many each way, which are seen from nine sides in turn.
copies() {
    awk -v scale="$1" -v n="$2" -v side="$3" 'BEGIN { for (i = 0; i < n * n; i++)
        print "instance thing scale=" scale, "rotate=" i % 9 * 41 + 10 "," i % 9 * 67 + 20 "," i * 47,
            "at=" ((i % n + 0.5) / n - 0.5) * side * 0.98 + i * 0.7549 % 1 "," ((int(i / n) + 0.5) / n - 0.5) * side * 0.98 + i * 0.5698 % 1 ",0" }' >copies
}

# area SCALE ACROSS SIDE SAMPLES: what one copy covers, at a scale of 1.
area() {
    copies "$1" "$2" "$3"
    silhouettes "$3" "$4"
    mean "(1 - r) * ($3 / $2 / $1) ^ 2"
}

# keeps_its_area SCULPT: for one about a unit wide, from half a pixel to 30, against its finest level.
keeps_its_area() {
    model thing 0.012 "$1"
    local truth size
    truth=$(area 80 3 336 1)
    for size in '0.5 36' '2 18' '6 9' '30 3'; do
        near "$(area "${size% *}" "${size#* }" 126 8)" "$truth" "0.1 * $truth"
    done
}

@test "a ball and a box keep their area at every size" {
    keeps_its_area 'add sphere radius=0.5'
    keeps_its_area 'add box size=0.7,0.6,0.5'
}

@test "a tilted plate keeps its area at every size" {
    keeps_its_area 'add box size=1,0.04,0.7 rotate=25,30,40'
}

@test "wires keep their area at every size" {
    keeps_its_area 'add capsule from=-0.4,-0.3,-0.35 to=0.4,0.3,0.35 radius=0.025
add capsule from=-0.3,0.4,0.25 to=0.3,-0.4,-0.25 radius=0.025'
}

@test "lumpy clay keeps its area at every size" {
    keeps_its_area "$(make-sculpt clay 300 | sed '/^\(add\|subtract\|paint\) /s/$/ in=half/')
group half scale=0.5"
}

@test "a tree keeps its area at every size" {
    keeps_its_area 'add capsule from=0,-0.5,0 to=0,0,0 radius=0.04
add sphere radius=0.2 at=0.22,0.05,0 around=5
add sphere radius=0.16 at=0.1,0.3,0.05 around=3 blend=0.03'
}

@test "no background shows between tiles, at any distance" {
    local tile size
    for tile in 'box size=1,0.1,1' 'box size=1,1,1' 'box size=1,0.003,1'; do
        model thing 0.02 "add $tile"
        for size in 0.05 1 3 12; do
            awk -v size=$size 'BEGIN { n = size < 1 ? 3 / size : 12 / size; for (x = -n; x <= n + 1; x++) for (y = -n; y <= n + 1; y++)
                print "instance thing rotate=90,0,0 scale=" size, "at=" x * size "," y * size ",0" }' >copies
            silhouettes $((${size%.*} < 1 ? 4 : 20)) 16
            near "$(mean r)" 0 0.0001
        done
    done
}

@test "a tiled floor shows its top alone, up to the horizon" {
    model thing 0.02 'add box size=1,0.2,1'
    awk 'BEGIN { for (i = 0; i < 12000; i++) print "instance thing at=" i % 120 - 50 ",0," (-int(i / 120)) }' >copies
    printf '%s\n' 'model thing file=thing.vq' 'include file=copies' 'camera at=0.3,3,-1 look=1,0,-6 fov=58' \
        | splat-scene | shoot -s 96x96 -n 8 --history 0 --pass normal
    near "$(mean g 'y < 44')" 1 0.01
    near "$(mean g 'y > 38 && y < 44')" 1 0.03
}
