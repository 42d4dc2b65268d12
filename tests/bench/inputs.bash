# shellcheck shell=bash
# The files that the benchmark's rows read. A name says what to make: in/KIND-EDITS.STAGE is a
# sculpt taken as far as that stage, in/KIND-POINTS.ply or .xyz a cloud,
# and in/COUNT.LAYOUT a scene with that many copies of clay.

examples=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../examples")

# Side by side on a square, seen from above one edge.
crowd() {
    awk -v count="$1" 'BEGIN {
        side = int(sqrt(count)) + 1
        print "model clay file=in/clay-8274.vq\nsun from=1,2,1\nsky intensity=0.4"
        print "camera at=" side "," side / 3 "," 2.2 * side " look=" side ",0," 1.4 * side
        for (i = 0; i < count; i++)
            print "instance clay at=" i % side * 2 ",0," int(i / side) * 2 " rotate=0," i * 37 % 360 ",0"
    }'
}

# The crowd with eight lamps in view, and a camera with a lens that flies over it for 240 frames.
film() {
    crowd "$1"
    awk -v count="$1" 'BEGIN {
        side = int(sqrt(count)) + 1
        for (i = 0; i < 8; i++)
            print "lamp at=" side * (0.79 + i % 4 * 0.14) ",5," side * (1.25 + int(i / 4) * 0.3) " intensity=20"
        printf "camera at@1=%g,%g,%g at@240=%g,%g,%g look=%g,0,%g aperture=%g\n", side, side / 3,
            2.2 * side, 1.3 * side, side / 4, 2 * side, side, 1.4 * side, side / 100
        print "frames 1-240 fps=60"
    }'
}

# In rows that just fit a 16:9 picture, so that none is hidden or out of view.
wall() {
    awk -v count="$1" 'BEGIN {
        rows = int(sqrt(count * 9 / 16) + 0.999)
        columns = int((count + rows - 1) / rows)
        print "model clay file=in/clay-8274.vq\nsky"
        print "camera at=0,0," 3.4 * rows + 1 " look=0,0,0 fov=30"
        for (i = 0; i < count; i++)
            print "instance clay at=" 1.7 * (i % columns - (columns - 1) / 2) "," \
                1.7 * (int(i / columns) - (rows - 1) / 2) ",0 rotate=0," i * 37 % 360 ",0"
    }'
}

# The gallery's still life as a world that takes a tenth of the picture: the middle of what its own
# camera sees, through a portal; or all of it, in an orb; or for anything else, nowhere.
tenth() {
    echo "world steps file=\"$examples/gallery/steps.scene\""
    echo 'sky'
    if [[ $1 == portal ]]; then
        grep '^camera' "$examples/gallery/steps.scene"
        echo 'portal steps at=0.453,1.398,3.96 rotate=-13,6.1,0 size=0.1039,0.0585'
    elif [[ $1 == orb ]]; then
        printf '%s\n' 'camera at=0,0,5 look=0,0,0' 'orb steps radius=0.632'
    fi
}

make_input() {
    local stem=${1%.*} name=${1#in/}
    name=${name%.*}
    [[ -e $1 ]] && return
    case $1 in
    *.sdf) make-sculpt "${name%-*}" "${name#*-}" >"$1" ;;
    in/nowhere.*) ln -s /dev/null "$1" ;;
    in/hard-*.ply) make_input "$stem.sdf" && openvdb 0.002 "$stem.sdf" points >"$1" ;;
    *.ply | *.xyz) make-cloud "${name%-*}" "${name#*-}" >"$1" ;;
    *.points) make_input "$stem.sdf" && sdf-eval --voxel 0.002 "$stem.sdf" -o "$1" ;;
    *.bricks) make_input "$stem.sdf" && sdf-eval --voxel 0.002 --emit bricks "$stem.sdf" -o "$1" ;;
    *.clusters) make_input "$stem.points" && splat-cluster "$stem.points" -o "$1" ;;
    *.vq) make_input "$stem.clusters" && splat-vq "$stem.clusters" -o "$1" ;;
    *.zlib) make_input "$stem.clusters" && splat-vq -z zlib "$stem.clusters" -o "$1" ;;
    *.drc) make_input "$stem.ply" &&
        draco_encoder -point_cloud -i "$stem.ply" -qp 12 -qn 6 -cl 0 -o "$1" >/dev/null ;;
    *.frames) make_input "$stem.vq" && splat-render "$stem.vq" -o "$1" ;;
    *.crowd | *.film | *.wall) make_input in/clay-8274.vq && "${1##*.}" "$name" | splat-scene -o "$1" ;;
    *.tenth) make_input in/steps.pack && tenth "$name" | (cd in && splat-scene) >"$1" ;;
    *.pack) MAKEFLAGS='' make -s -f "$examples/Makefile" OUT=in "$1" ;;
    *) echo "tests/bench/run: nothing makes $1" >&2 && false ;;
    esac
}

# Makes each word of these commands that begins with `in/`.
make_inputs() {
    local word words
    read -ra words <<<"$*"
    for word in "${words[@]}"; do
        [[ $word != in/* ]] || make_input "$word" || return
    done
}
