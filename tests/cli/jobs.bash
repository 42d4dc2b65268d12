# A small job for every tool, and ways to make it go wrong.
# shellcheck disable=SC2034 # the tests read these variables

# The inputs of the jobs lie beside the test's own folder.
setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$ROOT"/tests/streams/*.* .
    echo "$BALL" >ball.sdf
    printf '%s\n' 'model ball file=ball.vq' 'instance ball' >ball.scene
    mkdir work
    cd work || return
    echo kept >old
}

RENDER='splat-render -s 16x12 -n 1 --history 0 --pass albedo'
DEVICE_JOBS=(
    'sdf-eval -d 0 -r 12 ../ball.sdf'
    "$RENDER ../ball.vq"
    'splat-taa -f pfm ../depth.frames'
    'splat-blur -f pfm ../depth.frames'
    'splat-bake ../baked.pack'
)
JOBS=(
    'sdf-eval -d cpu -r 12 ../ball.sdf'
    'splat-cluster ../ball.points'
    'splat-vq ../ball.clusters'
    'splat-scene ../ball.scene'
    'sdf-mesh ../ball.bricks'
    'splat-convert -f ply ../ball.vq'
    'splat-info ../ball.vq'
    'splat-diff --json ../ball.vq ../ball.vq'
    "${DEVICE_JOBS[@]:1}"
)

# trouble JOB: the status with which its tool fails.
trouble() {
    [[ $1 == splat-diff* ]] && echo 2 || echo 1
}

# Nothing has changed in the test's folder.
untouched() {
    [[ $(ls -A) == old && $(<old) == kept ]] || { ls -lA && false; }
}

# with_vulkan FAULT COMMAND...: with a fault of tests/mocks/vulkan.c.
with_vulkan() {
    ln -sf "$BUILD/tests/mocks/vulkan.so" "$BATS_TEST_TMPDIR/libvulkan.so.1"
    REAL_VULKAN=$(/sbin/ldconfig -p | awk '$1 == "libvulkan.so.1" && !seen++ { print $NF }') \
        VULKAN_FAULT=$1 LD_LIBRARY_PATH=$BATS_TEST_TMPDIR "${@:2}"
}

# with_files FAULT STEP COMMAND...: with a fault of tests/mocks/files.c, which is a signal or `full`.
with_files() {
    local number=0
    [[ $1 == full ]] || number=$(kill -l "$1")
    env --default-signal FILE_FAULT="$number" FAULT_DELAY="$2" LD_PRELOAD="$BUILD/tests/mocks/files.so" \
        ASAN_OPTIONS=verify_asan_link_order=0 "${@:3}"
}

is_sanitised() {
    grep -q __asan_init "$BUILD/bin/splat-info"
}

# capped MEGABYTES COMMAND...: AddressSanitizer reserves terabytes, so there the cap is on each
# allocation.
capped() (
    if is_sanitised; then
        export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=$1:log_path=$BATS_TEST_TMPDIR/asan
    else
        ulimit -v $(($1 * 1000))
    fi
    "${@:2}"
)
