#!/usr/bin/env bats
# Drivers that are missing or lacking. Those that fail part-way are in faults.bats.
# shellcheck disable=SC2086 # a job is a tool and its options

load common
load jobs

# every_tool_refuses WORDS WRAPPER...
every_tool_refuses() {
    for job in "${DEVICE_JOBS[@]}"; do
        refuses "$@" $job -o old
        untouched
    done
}

@test "a missing feature is named" {
    every_tool_refuses 'lacks 64-bit atomics' with_vulkan feature
}

@test "with no driver, the package is named, and the evaluator still runs" {
    every_tool_refuses mesa-vulkan-drivers env VK_ICD_FILENAMES=/dev/null/none
    VK_ICD_FILENAMES=/dev/null/none sdf-eval -r 20 -o points <<<"$BALL"
    [ -s points ]
}

@test "-d gpu never falls back to the processor" {
    splat-render -d list >devices
    if grep -q 'gpu' devices; then
        skip 'there is a GPU'
    fi
    refuses 'no GPU' splat-render -d gpu ../ball.vq
    IMPASTO_DEVICE=gpu refuses 'no GPU' splat-taa ../depth.frames
    $RENDER -d "$(cut -f 2 devices | head -n 1)" ../ball.vq | cmp - <($RENDER ../ball.vq)
}

@test "more samples make more submissions, and none longer" {
    for samples in 2 1024; do
        IMPASTO_VALIDATE=0 with_vulkan tally $RENDER -n $samples ../ball.vq -o frames 2>"tally.$samples"
    done
    (($(wc -l <tally.1024) >= 1024 && $(sort -n tally.1024 | tail -1) <= $(sort -n tally.2 | tail -1)))
}
