#!/usr/bin/env bats
# Drivers that are missing, lacking or failing.

load common

prepare() {
    sdf-eval -r 20 <<<"$BALL" | splat-cluster | splat-vq -o ball.vq
    splat-render -s 16x16 -o ball.frames ball.vq
    echo kept >old
}

# with_fault FAULT COMMAND...
with_fault() {
    ln -sf "$BUILD/tests/mocks/vulkan.so" libvulkan.so.1
    REAL_VULKAN=$(/sbin/ldconfig -p | awk '$1 == "libvulkan.so.1" && !seen++ { print $NF }') \
        VULKAN_FAULT=$1 LD_LIBRARY_PATH=$PWD "${@:2}"
}

# every_tool_refuses WORDS WRAPPER...
every_tool_refuses() {
    prepare
    refuses "$@" splat-render -s 16x16 -o old ball.vq
    refuses "$@" splat-taa -o old ball.frames
    refuses "$@" sdf-eval -d 0 -r 20 -o old <<<"$BALL"
    [ "$(cat old)" = kept ]
    [ -z "$(find . -name '.impasto-*')" ]
}

@test "a lost device is one line, and the old output stays" {
    every_tool_refuses 'device was lost' with_fault lost
}

@test "a missing feature is named" {
    every_tool_refuses 'lacks 64-bit atomics' with_fault feature
}

@test "too little device memory says how much was needed" {
    every_tool_refuses 'MB more was needed' with_fault memory
}

@test "with no driver, the package is named, and the evaluator still runs" {
    every_tool_refuses mesa-vulkan-drivers env VK_ICD_FILENAMES=/dev/null/none
    VK_ICD_FILENAMES=/dev/null/none sdf-eval -r 20 -o points <<<"$BALL"
    [ -s points ]
}

@test "-d gpu never falls back to the processor" {
    prepare
    splat-render -d list >devices
    if grep -q 'gpu' devices; then
        skip 'there is a GPU'
    fi
    refuses 'no GPU' splat-render -d gpu ball.vq
    IMPASTO_DEVICE=gpu refuses 'no GPU' splat-taa ball.frames
    splat-render -s 16x16 -d "$(cut -f 2 devices | head -n 1)" ball.vq | cmp - ball.frames
}
