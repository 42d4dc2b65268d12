#!/usr/bin/env bats
# Faults that users have met in other tools, each with the input that shows it. Those that belong to
# one reader or one pass are tested beside it.

load common
load pictures

# splats TEXT OPTION...: rows of x, y, z and the normal, without CSV's header.
splats() {
    tr ';' '\n' <<<"$1" | sdf-eval "${@:2}" | splat-convert -f csv | tail -n +2
}

@test "a squashed and turned ball has no holes, as splats or as a mesh" {
    local shape='add sphere radius=1 scale=1,0.05,3 rotate=20,30,40'
    splats "$shape" --voxel 0.06 | awk -F, '
        function turn(i, j, degrees,   a, c, s) {
            a = p[i]; c = cos(degrees / 57.29578); s = sin(degrees / 57.29578)
            p[i] = c * a - s * p[j]; p[j] = s * a + c * p[j]
        }
        { x[NR] = $1; y[NR] = $2; z[NR] = $3 }
        END { for (k = 0; k < 300; k++) {
            h = (k + 0.5) / 150 - 1; r = sqrt(1 - h * h)
            p[1] = r * cos(2.4 * k); p[2] = 0.05 * h; p[3] = 3 * r * sin(2.4 * k)
            turn(2, 3, 20); turn(3, 1, 30); turn(1, 2, 40)
            for (i = NR; i && (x[i] - p[1]) ^ 2 + (y[i] - p[2]) ^ 2 + (z[i] - p[3]) ^ 2 > 0.06 ^ 2; i--) continue
            if (!i) exit 1
        } }'
    sdf-eval --voxel 0.06 --emit bricks <<<"$shape" | sdf-mesh -f obj | awk '
        $1 == "f" { for (i = 2; i <= 4; i++) edges[$i + 0, $(i % 3 == 1 ? 2 : i + 1) + 0]++; faces++ }
        END { for (e in edges) { split(e, ends, SUBSEP); if (!((ends[2], ends[1]) in edges)) exit 1 }
              exit faces < 1000 }'
}

@test "a tube has no cap, whether its ends lie on, off or through the planes of samples" {
    local tube='add cylinder radius=1 height=1 in=g; subtract cylinder radius=0.5 height=1 in=g'
    for lift in 0 0.03 0.0579625; do
        splats "group g at=0,$lift,0; $tube" --voxel 0.125 \
            | awk -F, '$1 ^ 2 + $3 ^ 2 < 0.45 ^ 2 { capped = 1 } END { exit capped || NR < 500 }'
    done
}

@test "normals are of unit length on a box, a cone's tip and a capsule of no length" {
    for shape in 'box size=1,1,1' 'cone radius=0.5 height=1' 'capsule from=0,0,0 to=0,0,0 radius=0.5'; do
        for voxel in 0.125 0.2; do
            splats "add $shape" --voxel $voxel | awk -F, '
                /nan|inf/ || ($4 ^ 2 + $5 ^ 2 + $6 ^ 2 - 1) ^ 2 > 1e-8 || $1 * $4 + $2 * $5 + $3 * $6 < 0.1 { wrong = 1 }
                END { exit wrong || NR < 40 }'
        done
    done
}

@test "a PLY of doubles in map coordinates renders as it does at the origin" {
    for place in 0,0,0 500000,5400000,300; do
        awk -v place=$place 'BEGIN {
            split(place, at, ",")
            print "ply\nformat ascii 1.0\nelement vertex 900\nproperty double x\nproperty double y"
            print "property double z\nend_header"
            for (i = 0; i < 900; i++)
                printf "%.4f %.4f %.4f\n", at[1] + i % 30 / 1000, at[2] + int(i / 30) / 1000, at[3] + sin(i % 30 / 5) / 200
        }' | splat-convert | splat-cluster | splat-vq | shoot -n 1 --history 0 --pass depth
        mv picture "$place.pfm"
    done
    splat-diff ./*.pfm
    cp 0,0,0.pfm picture
    near "$(mean 'r > 0')" 0.5 0.4
}

@test "a PLY that ends early fails the last stage of its pipe, and leaves no file" {
    for format in ply csv; do
        splat-convert -f $format "$ROOT/tests/streams/ball.points" -o ../whole.$format
    done
    { sed -n '1,/^end_header/p' ../whole.ply | sed 's/binary_little_endian/ascii/; /^property/d; /^end_header/d' \
        && printf 'property float %s\n' x y z && echo end_header && tail -n +2 ../whole.csv | cut -d , -f 1-3 | tr , ' '; } >../text.ply
    splat-convert ../text.ply -o ../fine
    for cut in 'head -c -5 ../whole.ply' 'head -c 2000 ../text.ply' 'head -n -1 ../text.ply'; do
        run -1 sh -c "$cut | splat-convert | splat-cluster | splat-vq -o out"
        [[ $output == *splat-convert:* && -z $(ls -A) ]]
    done
}

@test "so does every kind of stream, cut within a chunk or between two" {
    while read -r stream tool; do
        for size in 1500 -24; do
            # shellcheck disable=SC2086 # a tool and its options
            refuses 'cut short' $tool -o out < <(head -c $size "$ROOT/tests/streams/$stream")
            [[ -z $(ls -A) ]]
        done
    done <<'END'
ball.bricks sdf-mesh
ball.points splat-cluster
ball.clusters splat-vq
ball.vq splat-convert -f ply
table.pack splat-render -s 8x8 -n 1 --history 0 --pass depth
depth.frames splat-taa -f pfm
END
}

@test "each numbered PNG is its frame as rendered alone, and frames cannot share a name" {
    local render=(splat-render -s 24x16 -n 1 --history 1 --pass normal --turntable 5 "$ROOT/tests/streams/ball.vq")
    "${render[@]}" --frames 1-3 | tee ../film | splat-taa -o f.%04d.png
    [[ $(echo *) == 'f.0001.png f.0002.png f.0003.png' ]]
    for frame in 1 2 3; do
        "${render[@]}" --frames $frame | splat-taa | cmp - f.000$frame.png
    done
    run ! cmp -s f.0002.png f.0003.png
    refuses 'cannot share one image' splat-taa ../film -o f.png
    [ ! -e f.png ]
}

@test "no tool asks for the locale, so none writes a decimal comma" {
    run -1 grep -l setlocale "$BUILD"/bin/*
}
