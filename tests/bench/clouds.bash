# shellcheck shell=bash
# The rows for importing point clouds.
# shellcheck disable=SC2154 # run and timing.bash set $bench, $tail and $wall

# points_row NAME FILE COUNT
points_row() {
    is_wanted "$1" && measure "$1" "splat-convert $2" || return 0
    print_measured "$1" 0 "$(calculate '%.1f M points/s' "$3 / ${wall[0]} / 1e6")" "splat-convert $2"
}

# open3d_row NAME FILE: all of our run, against Open3D's best for the normals alone.
open3d_row() {
    local python=${PYTHON:-/usr/bin/python3} ours="splat-convert $2" theirs best
    is_wanted "$1" || return 0
    if ! "$python" -c 'import open3d' 2>/dev/null; then
        print_skipped "$1" 'it needs python3-open3d'
        return
    fi
    theirs="$python $bench/normals.py $2 24 open3d.seconds"
    measure "$1" "$ours" "$theirs" || return 0
    best=$(sort -g open3d.seconds | head -n 1)
    print_measured "$1" 0 "$(calculate '%.1f times as fast' "$best / ${wall[0]}")" "$ours"
    print_measured "$1" 1 "$(calculate '%.2f s for the normals' "$best")" "Open3D, with 24 neighbours"
}

# growth_row NAME COUNT: that many points from a pipe to a picture, and ten times as many.
growth_row() {
    local few="make-cloud oriented $2 | splat-convert | $tail" many="make-cloud oriented ${2}0 | splat-convert | $tail"
    is_wanted "$1" && measure "$1" "$few" "$many" || return 0
    print_measured "$1" 0 '' "$few"
    print_measured "$1" 1 "$(calculate '%.1f times as long' "${wall[1]} / ${wall[0]}")" "$many"
}

cloud_rows() {
    points_row cloud-ply in/oriented-10000000.ply 10000000
    points_row cloud-text in/text-2000000.xyz 2000000
    open3d_row cloud-normals in/bare-2000000.ply
    growth_row cloud-to-png 10000000
}
