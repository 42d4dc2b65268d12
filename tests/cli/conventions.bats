#!/usr/bin/env bats
# What every tool does alike: help, usage, outputs that are whole or absent, and damaged streams.
# shellcheck disable=SC2154 # bats sets $stderr

load common

FILM='frames 1-3
add sphere radius@1=1 radius@3=0.5'

# Leaves ../1 to ../4: what each stage of the pipe reads from the one before.
STAGES=('sdf-eval -r 12' splat-cluster splat-vq 'splat-render -s 16x12 -n 1 --history 0' splat-taa)
make_streams() {
    echo "$BALL" >../0
    for stage in 0 1 2 3; do
        ${STAGES[stage]} "../$stage" -o "../$((stage + 1))"
    done
}

make_points() {
    sdf-eval -r 12 -o ../points <<<"$BALL"
}

@test "every tool has a help that fits a screen and ends with an example" {
    for tool in "$BUILD"/bin/*; do
        run -0 --separate-stderr "$tool" --help
        [[ -z $stderr && ${lines[0]} == "Usage: ${tool##*/} "* && $output == *Example:*"${tool##*/}"* ]]
        ((${#lines[@]} <= 36 && $(wc -L <<<"$output") <= 100))
        [[ $(grep -e '^ *-' <<<"$output") != *[* ]] # defaults are in round brackets
    done
}

@test "every tool gives its version, and refuses wrong usage with status 2" {
    for tool in "$BUILD"/bin/*; do
        [[ $("$tool" --version) == "${tool##*/} (Impasto) "[0-9]* ]]
        exits 2 "${tool##*/}: there is no option --no-such" "$tool" --no-such
        exits 2 '-o needs FILE' "$tool" -o
        exits 2 'limit' "$tool" -j 0
        exits 2 'file' "$tool" a b c
    done
}

@test "a bad value of a shared option is wrong usage" {
    exits 2 'lz4|zlib' splat-cluster -z gzip
    exits 2 '1-96x4' splat-cluster --frames 9-1
    exits 2 'whole number' splat-cluster -j 1.5
    exits 2 'takes no value' splat-cluster --stats=yes
}

@test "success is silent, and --stats and --progress speak only on standard error" {
    make_points
    run -0 splat-cluster ../points -o plain
    [ -z "$output" ]
    splat-cluster --stats --progress -j 3 - <../points >told 2>said
    cmp plain told
    grep -qx 'Progress: 100%' said
    [[ $(tail -1 said) == '{"tool": "splat-cluster", '*'"total": '*'}}' ]]
}

@test "a missing input, a folder and an empty input are named" {
    refuses 'absent: cannot open it' splat-cluster absent
    refuses '.: cannot read it' splat-cluster .
    refuses 'stdin: it is empty' splat-cluster </dev/null
}

@test "a bad output path fails before the input is read" {
    mkfifo silent
    refuses 'no/such: cannot write it' timeout 10 splat-cluster -o no/such <>silent
    refuses 'no/f.0001: cannot write it' timeout 10 splat-cluster -o 'no/f.####' <>silent
    refuses '.: cannot write it' timeout 10 splat-cluster -o . <>silent
}

@test "each stage refuses a cut or changed stream, and the old output stays" {
    make_streams
    echo kept >old
    for stage in 1 2 3 4; do
        size=$(stat -c %s "../$stage")
        head -c "$((size / 2))" "../$stage" >../half
        head -c -24 "../$stage" >../endless
        { cat ../half && tail -c "+$((size / 2 + 1))" "../$stage" | head -c 64 | tr '\0-\377' '\1-\377\0' \
            && tail -c "+$((size / 2 + 65))" "../$stage"; } >../changed || true
        for tool in "${STAGES[stage]}" splat-info; do
            for damaged in half endless changed; do
                # shellcheck disable=SC2086 # a tool and its options
                refuses "../$damaged: " $tool "../$damaged" -o old
                [[ $(ls -A) == old && $(<old) == kept ]]
            done
        done
    done
}

@test "the wrong kind of stream names the missing stage" {
    make_streams
    refuses 'sdf-eval' splat-cluster ../0
    refuses 'run it through splat-cluster first' splat-vq ../1
    refuses 'run it through splat-cluster | splat-vq | splat-render first' splat-taa ../1
    refuses 'already past' splat-cluster ../3
}

@test "compression needs no flag to read, and changes nothing" {
    sdf-eval -r 30 -o points <<<"$BALL"
    splat-convert points -o plain.ply
    for codec in lz4 zlib; do
        splat-convert -z $codec points -o packed
        (($(stat -c %s packed) < $(stat -c %s points)))
        splat-convert -f ply packed | cmp - plain.ply
    done
}

@test "a numbered output gives each frame as it would be alone" {
    sdf-eval -r 12 -o ../film <<<"$FILM"
    splat-cluster ../film -o 'f.%03d'
    splat-cluster ../film --frames 1-3x2 -o 'g.##'
    [ "$(echo .[!.]* *)" = '.[!.]* f.001 f.002 f.003 g.01 g.03' ]
    cmp <(splat-convert -f ply f.002) <(splat-cluster --frames 2 ../film | splat-convert -f ply)
    refuses 'there is no frame 4' splat-cluster --frames 2-4 ../film -o h
}

@test "a FIFO is written in place" {
    make_points
    mkfifo fifo
    cat fifo >copy 3>&- &
    splat-cluster ../points -o fifo
    wait $!
    [ -p fifo ]
    splat-cluster ../points | cmp - copy
}

@test "a replaced file keeps its mode and its links, and may be the input" {
    make_points
    cp ../points file
    chmod 640 file
    ln -s file link
    splat-cluster link -o link
    [[ -L link && $(stat -c %a file) == 640 ]]
    splat-cluster ../points | cmp - file
}

@test "no tool writes binary to a terminal" {
    make_streams
    for command in 'sdf-eval ../0' 'splat-cluster ../1' 'splat-vq ../2' 'splat-render ../3' 'splat-taa ../4' \
        'splat-convert ../1' 'splat-convert -f ply ../1' 'splat-diff -o - ../1 ../1'; do
        run ! script -qec "$command" /dev/null
        [[ ${#lines[@]} == 1 && $output == *'is a terminal'* ]]
    done
    run -0 script -qec 'splat-info ../1' /dev/null
}

@test "a stream holds no trace of where or how fast it was made" {
    mkdir elsewhere
    echo "$BALL" | tee one.sdf >elsewhere/other.sdf
    sdf-eval -r 12 -j 1 one.sdf | splat-cluster -o a
    (cd elsewhere && sdf-eval -r 12 -j 3 other.sdf | LC_ALL=de_DE.UTF-8 splat-cluster --threads 2 >../b)
    cmp a b
}

@test "no result takes the place of the text that it is made from" {
    echo "$BALL" >ball.sdf
    echo sky >sky.scene
    refuses 'the text being read' sdf-eval -r 12 ball.sdf -o ./ball.sdf
    refuses 'the text being read' splat-scene sky.scene --deps sky.scene -o pack
    exits 2 'name one file' splat-scene sky.scene --deps pack -o pack
    [[ $(<ball.sdf) == "$BALL" && $(<sky.scene) == sky && ! -e pack ]]
}

@test "no output is named as a picture or video that it is not" {
    exits 2 'give -f y4m, and pipe that to ffmpeg -i - x.mp4' splat-taa -o x.mp4
    exits 2 'cannot write MOV' splat-blur -o x.MOV
    exits 2 'writes no stl' sdf-eval -o x.stl
    exits 2 'writes no gltf' sdf-mesh -o x.gltf
    exits 2 'name a .png' splat-taa -o 'x.%04d.jpg'
    exits 2 'name a .png' splat-diff a.exr b.exr -o heat.exr
    exits 2 'splat-render | splat-taa makes one' splat-render -o x.png
    make-frames -x 8 -y 8 -o frames
    splat-taa frames -o unknown.picture
    splat-taa frames -f png -o told.jpg
    splat-taa frames | cmp - unknown.picture
    cmp unknown.picture told.jpg
}

@test "-z is refused where no stream is written" {
    exits 2 '-z compresses only streams' splat-taa -z lz4
    exits 2 '-z compresses only streams' splat-blur -z lz4 -o out.exr
    exits 2 '-z compresses only streams' splat-convert -z lz4 -f ply
}

@test "a large stream is the same through a slow pipe as in a file" {
    sdf-eval -r 640 -o file <<<"$BALL"
    [ "$(wc -c <file)" -gt $((17 << 20)) ]
    sdf-eval -r 640 <<<"$BALL" | { sleep 0.2 && cat; } | cmp - file
}
