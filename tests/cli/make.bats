#!/usr/bin/env bats
# impasto.mk, and the depfiles and lists that it rests on.

load common

export MAKEFLAGS='' IMPASTO_VALIDATE=0

# project LINE...: a Makefile with those lines, two sculpts, and a scene for each.
project() {
    printf '%s\n' 'EVALFLAGS = -r 12' 'CONVERTFLAGS = -r 12' 'RENDERFLAGS = -s 16x16 -n 1 --history 0' \
        "include $ROOT/lib/share/impasto.mk" "$@" >Makefile
    echo "$BALL" >part.sdf
    echo 'include file=part.sdf' >ball.sdf
    echo 'add box size=1' >box.sdf
    shows ball.vq >one.scene
    shows box.vq >two.scene
}

shows() {
    printf '%s\n' "model it file=$1" 'instance it'
}

# change FILE: makes it newer than all the others.
change() {
    find . -type f -exec touch -d '1 minute ago' {} +
    touch -d '30 seconds ago' "$1"
}

# made ARGUMENT...: runs Make, and prints on one line the files that its commands wrote.
made() {
    make "$@" | sed -nE 's/.* -o ([^ ]+).*/\1/p' | sort | xargs
}

# wrapped TOOL SCRIPT: that script takes the tool's place, with the real one as $real.
wrapped() {
    mkdir -p bin
    printf '#!/bin/sh\nreal=%s\n%s\n' "$BUILD/bin/$1" "$2" >"bin/$1"
    chmod +x "bin/$1"
    PATH=$PWD/bin:$PATH
}

@test "a first build finds the models, and a changed sculpt rebuilds only what shows it" {
    project 'all: renders/one.png renders/two.png'
    [ "$(made -j4)" = 'ball.vq box.vq one.pack renders/one.png renders/two.png two.pack' ]
    make -q
    change part.sdf
    [ "$(made -j4)" = 'ball.vq one.pack renders/one.png' ]
}

@test "a model that scenes reach by different paths is made once" {
    project
    mkdir props shots
    mv box.sdf props
    shows ../props/box.vq >shots/a.scene
    shows props/box.vq >shots/b.scene
    shows ./props/box.vq >c.scene
    for _ in first again; do
        [ "$(made -j4 shots/{a,b}.pack c.pack)" = 'c.pack props/box.vq shots/a.pack shots/b.pack' ]
        change props/box.sdf
    done
}

@test "the build follows includes as they are added, generated and removed" {
    project 'crowd.scene: ; echo instance it at=2,0,0 >$@'
    make -s one.pack
    printf '%s\n' 'include file=crowd.scene' 'set instance at=1,0,0' 'model field file=box.bricks' >>one.scene
    change one.scene
    [ "$(made one.pack)" = 'box.bricks one.pack' ]
    mv part.sdf ball.sdf
    change ball.sdf
    [ "$(made one.pack)" = 'ball.vq one.pack' ]
}

@test "a first build finds the models of worlds, even of one that holds itself" {
    project
    mkdir inner
    { shows ../box.vq && echo 'world again file=../inner/room.scene'; } >inner/room.scene
    printf '%s\n' 'world room file=inner/room.scene' 'orb room radius=1' >>one.scene
    [ "$(made one.pack)" = 'ball.vq box.vq one.pack' ]
    change box.sdf
    [ "$(made one.pack)" = 'box.vq one.pack' ]
}

@test "with VPATH, nothing is written among the sources" {
    mkdir -p source/props build
    (cd source && project && mv box.sdf props && shows props/box.vq >two.scene)
    ls -R source >before
    [ "$(made -C build -f ../source/Makefile VPATH=../source two.pack)" = 'props/box.vq two.pack' ]
    ls -R source >after
    cmp before after
}

@test "scans and meshes become models, which follow their materials and textures" {
    project
    sdf-eval -r 12 box.sdf | splat-convert -o scan.ply
    make -s renders/box.png
    cp renders/box.png chair.png
    printf '%s\n' 'newmtl wood' 'map_Kd chair.png' >chair.mtl
    printf '%s\n' 'mtllib chair.mtl' 'usemtl wood' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'vt 0 0' 'f 1/1 2/1 3/1' >chair.obj
    make -s scan.vq CONVERTFLAGS=
    make -s chair.vq
    for companion in chair.mtl chair.png; do
        change $companion
        [ "$(made scan.vq chair.vq)" = chair.vq ]
    done
}

@test "a glTF's model follows its buffer" {
    project
    printf '\0\0\0\0%.0s' 1 2 3 >corners.bin
    printf '\0\0\200\77\0\0\0\0\0\0\0\0\0\0\0\0\0\0\200\77\0\0\0\0' >>corners.bin
    echo '{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "corners.bin", "byteLength": 36}]}' >sail.gltf
    make -s sail.vq
    change corners.bin
    [ "$(made sail.vq)" = sail.vq ]
}

@test "the README's Makefile makes a picture, and bakes a scene on the way to its video" {
    project
    { grep FLAGS Makefile && grep -A 1 '^all:' "$ROOT/README.md"; } >readme.mk
    mv box.sdf mug.sdf
    { shows mug.vq && echo 'probes size=2,2,2 spacing=2'; } >table.scene
    [ "$(made -I "$ROOT/lib/share" -f readme.mk)" = 'mug.vq renders/mug.png table-baked.pack table.pack' ]
    [ -s renders/table-baked.mp4 ]
}

@test "a film's folder holds its frames, and none from a longer cut" {
    project
    for last in 3 2; do
        { shows box.vq && echo "frames 1-$last"; } >two.scene
        change two.scene
        make -s renders/two/png.done
    done
    [ "$(cd renders/two && echo *)" = 'frame.0001.png frame.0002.png png.done' ]
}

@test "a video has every frame, and says what its colours mean" {
    project 'TAAFLAGS = -f frames | splat-blur'
    echo 'frames 1-3' >>two.scene
    make -s renders/two.mp4
    [ "$(ffprobe -v error -of csv=p=0 renders/two.mp4 \
        -show_entries stream=color_range,color_space,color_transfer,color_primaries,nb_frames)" \
        = tv,smpte170m,iec61966-2-1,bt709,3 ]
}

@test "a failure in the middle of a pipe fails the build, and leaves no result" {
    project
    echo 'frames 1-20' >>two.scene
    make -s two.pack
    for stage in splat-cluster splat-render; do
        # shellcheck disable=SC2016 # for the script to expand
        wrapped $stage '"$real" "$@" | head -c -8; exit 1'
    done
    for result in ball.vq renders/two.y4m renders/two.mp4 renders/two/png.done; do
        run -2 make $result
        [ ! -e $result ]
    done
    [ -z "$(find renders -maxdepth 1 -type f)" ]
}

@test "a faulty scene stops only its own build, and says why" {
    project
    echo 'instnace it' >>one.scene
    shows bax.vq >typo.scene
    echo 'brush b file="odd; name (1).png"' >'odd name.scene'
    cp 'odd name.scene' odd.scene
    run -0 make -s two.pack
    [ -z "$output" ]
    run -2 make one.pack
    [[ $output == *'one.scene:3: '*instance* ]]
    run -2 make renders/typo.png
    [[ $output == *"bax.vq', needed by 'typo.pack'"* ]]
}

@test "the manual's CI job passes a change that cannot be seen, and fails one that can" {
    project "$(sed -n '/^SHOTS/,/^approve/p' "$ROOT/man/impasto-make.7")" 'RENDERFLAGS = -s 48x48 -n 8 --history 0'
    make -s approve SHOTS=box
    echo 'add sphere radius=0.1' >>box.sdf
    change box.sdf
    make -s check SHOTS=box
    echo 'paint sphere radius=0.6 at=0,0,0.5 color=#f00' >>box.sdf
    change box.sdf
    run -2 make -s check SHOTS=box
    [ -s renders/box-heat.png ]
}

@test "a depfile's targets are the files that were written" {
    printf '%s\n' "$BALL" 'frames 1-9' >ball.sdf
    sdf-eval -r 8 ball.sdf --frames 2-7x2 -o f.%02d --deps frames.d
    [ "$(tr -d '\\\n' <frames.d)" = 'f.02 f.04 f.06:   ball.sdfball.sdf:' ]
    sdf-eval -r 8 ball.sdf --deps piped.vq.d >/dev/null
    grep -q '^piped.vq:' piped.vq.d
    exits 2 'needs a target' sdf-eval ball.sdf --deps rules
    exits 2 'leave the frame number out' sdf-eval ball.sdf -o f.%02d --deps f.%02d.d
}

@test "--list drops a path's detours, but not those through a link" {
    mkdir -p far/away near
    ln -s far/away link
    printf '%s\n' 'model a file=near/.././/a.vq' 'model b file=link/../b.vq' 'model c file=../../c.vq' \
        'sky file=/near/../d.exr' 'model e file=a.vq' | splat-scene --list >list
    [ "$(xargs <list)" = '../../c.vq /near/../d.exr a.vq link/../b.vq' ]
}
