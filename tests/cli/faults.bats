#!/usr/bin/env bats
# What a farm does to a job: signals, full disks, lost devices, too little memory, and rivals.
# shellcheck disable=SC2086,SC2154 # a job is a tool and its options; bats sets $stderr

load common
load jobs

# Only a tool's first failure is told, so the layers would add nothing here but time.
export IMPASTO_VALIDATE=0

# at_each_step FAULT JOB: strikes at the first step of making its files, then at the second, until it
# gets through. Each time, every file must be the old one or the whole new one.
at_each_step() {
    local step wanted=1 file status
    [[ $1 == full ]] || wanted=$((128 + $(kill -l "$1")))
    rm -rf ../whole ../struck
    cp -r . ../whole
    (cd ../whole && $2)
    for ((step = 0; ; step++)); do
        cp -r . ../struck
        status=0
        (cd ../struck && with_files "$1" $step $2) 2>../said || status=$?
        for file in ../struck/old ../struck/new*; do
            [[ $file != *"*" ]] || continue
            [[ $(<"$file") == kept ]] 2>/dev/null || cmp "$file" "../whole/${file##*/}"
        done
        for file in ../struck/.impasto-*; do
            [[ ! -e $file || $1 == KILL ]] # which alone may strand a hidden name
        done
        rm -r ../struck
        ((status != 0)) || break
        ((status == wanted))
        [[ $1 != full ]] || grep -q 'free some space' ../said
    done
    ((step >= 6))
}

WITH_DEPFILE='sdf-eval -d cpu -r 4 ../ball.sdf -o old --deps new.d'
NUMBERED='splat-convert -f csv ../growing.vq -o new.%d'

# until_it_writes PID: waits until that process has opened a file in this folder.
until_it_writes() {
    for _ in {1..1000}; do
        [[ $(readlink /proc/"$1"/fd/*) != *"$(pwd -P)"/* ]] || return 0
        sleep 0.01
    done
    false
}

@test "every tool has a job here" {
    for source in "$ROOT"/cmd/*.c; do
        [[ " ${JOBS[*]}" == *" $(basename "$source" .c) "* ]]
    done
}

@test "a signal at any step leaves each output and depfile old or whole" {
    at_each_step KILL "$WITH_DEPFILE"
    at_each_step TERM "$WITH_DEPFILE"
    at_each_step KILL "$NUMBERED"
}

@test "so it does where files must have names, as on NFS" {
    FILE_SYSTEM=nfs at_each_step INT "$WITH_DEPFILE"
    FILE_SYSTEM=nfs at_each_step TERM "$NUMBERED"
}

@test "every tool that is killed as it writes leaves nothing at all, in TMPDIR either" {
    for job in "${JOBS[@]}"; do
        TMPDIR=$PWD run -137 with_files KILL 1 $job -o old
        untouched
    done
    FILE_SYSTEM=nfs TMPDIR=$PWD run -137 with_files KILL 2 splat-bake ../baked.pack
    untouched
}

@test "a tool that waits for its input dies of each signal, and leaves nothing" {
    mkfifo ../silent
    for signal in HUP INT TERM PIPE USR1 ALRM; do
        FILE_SYSTEM=nfs LD_PRELOAD=$BUILD/tests/mocks/files.so ASAN_OPTIONS=verify_asan_link_order=0 \
            env --default-signal splat-cluster -o old <>../silent 3>&- &
        until_it_writes $!
        kill -s $signal $!
        wait $! && false || (($? == 128 + $(kill -l $signal)))
        untouched
    done
}

@test "a film that is killed keeps the images that were finished" {
    make-frames -x 8 -y 8 --length 3 --history 0 -o ../film
    splat-taa -f pfm ../film -o '../whole.%d'
    run -137 with_files KILL 5 splat-taa -f pfm ../film -o 'f.%d'
    cmp f.1 ../whole.1
    rm f.1
    untouched
}

@test "a disk that fills at any step is an error, and leaves each output old or whole" {
    at_each_step full "$WITH_DEPFILE"
    FILE_SYSTEM=nfs at_each_step full "$NUMBERED"
}

@test "every tool reports a full disk" {
    for job in "${JOBS[@]}"; do
        exits "$(trouble "$job")" 'stdout: cannot write it: No space left on device; free some space' \
            bash -c "$job >/dev/full"
    done
    refuses 'stdout: cannot write it' bash -c 'splat-info --help >/dev/full'
    refuses 'free some space' splat-taa -f y4m ../moving.frames -o /dev/full
    refuses 'free some space' sdf-eval -r 4 ../ball.sdf -o old --deps /dev/full
    refuses 'old: cannot write it' bash -c 'ulimit -f 1 && splat-cluster ../ball.points -o old'
    TMPDIR=$PWD refuses '(scratch file): cannot write it' bash -c 'ulimit -f 1 && splat-bake ../baked.pack'
    TMPDIR=absent refuses 'set TMPDIR' splat-bake ../baked.pack
    untouched
}

@test "a reader that has gone ends every tool in silence, or in one line if SIGPIPE is ignored" {
    mkfifo ../pipe
    # shellcheck disable=SC2094 # opened to be read only so that it can be opened to be written
    exec 5<>../pipe 6>../pipe 5<&-
    for job in "${JOBS[@]}"; do
        run -141 env --default-signal=PIPE bash -c "exec $job >&6"
        [[ -z $output ]]
        exits "$(trouble "$job")" 'its reader stopped' env --ignore-signal=PIPE bash -c "$job >&6"
    done
}

@test "a reader that leaves part-way stops a whole pipe, however long its film" {
    run -141 env --default-signal=PIPE timeout 60 bash -o pipefail -c \
        "$RENDER --turntable 9999999 ../ball.vq | splat-taa -f pfm | head -c 10000 >../start"
    [[ -z $output && $(wc -c <../start) == 10000 ]]
}

@test "a lost device is one line in every tool, and the old output stays" {
    for job in "${DEVICE_JOBS[@]}"; do
        for fault in lost hung; do
            refuses 'device was lost' with_vulkan $fault $job -o old
            untouched
        done
    done
}

@test "a device that is lost part-way fails the pipe's last stage, which keeps the frames before" {
    film="$RENDER --turntable 9 ../ball.vq"
    $film | splat-taa -f pfm -o '../whole.%d'
    FAULT_DELAY=12 run -1 with_vulkan lost bash -c "$film >../cut"
    refuses 'cut short' splat-taa -f pfm ../cut -o 'f.%d'
    $film -o ../film
    FAULT_DELAY=3 refuses 'device was lost' with_vulkan lost splat-taa -f pfm ../film -o 'g.%d'
    [[ -e f.1 && ! -e f.9 && -e g.3 && ! -e g.4 ]]
    for file in [fg].*; do
        cmp "$file" "../whole.${file#*.}"
    done
}

@test "too little device memory says how much was needed, and for what" {
    for job in "${DEVICE_JOBS[@]}"; do
        for delay in 0 3; do
            FAULT_DELAY=$delay refuses 'MB more was needed for' with_vulkan memory $job -o old
            [[ $stderr =~ :\ [1-9][0-9]*\ MB.*with\ [0-9]+\ MB\ in\ use ]]
            untouched
        done
    done
}

@test "too little host memory says how much was needed" {
    sdf-eval -d cpu -r 640 ../ball.sdf -o ../large.points
    splat-convert ../large.points -o ../large.ply
    for job in 'splat-cluster -j 64 ../large.points' 'splat-convert ../large.ply' \
        'splat-diff ../large.points ../large.points'; do
        exits "$(trouble "$job")" 'out of memory' capped 24 $job -o old
        [[ $stderr =~ :\ [1-9][0-9]*\ MB\ more\ was\ needed ]]
        untouched
    done
    refuses 'MB more was needed' capped 500 $RENDER -s 8192x8192 -d cpu ../ball.vq -o old
    is_sanitised || for job in "${DEVICE_JOBS[@]}"; do
        refuses 'MB more was needed to start Vulkan' capped 250 $job -o old
    done
    untouched
}

@test "many threads fit under a cap on memory, and give the same bytes" {
    capped 100 splat-cluster -j 1024 ../ball.points | cmp - <(splat-cluster ../ball.points)
    capped 900 $RENDER -d cpu -j 32 ../ball.vq | cmp - <($RENDER -d cpu ../ball.vq)
}

@test "of two jobs that write one output, the one that ends last leaves it whole" {
    mkfifo ../slow
    for system in local nfs; do
        rm -f out
        FILE_SYSTEM=$system LD_PRELOAD=$BUILD/tests/mocks/files.so ASAN_OPTIONS=verify_asan_link_order=0 \
            splat-convert ../slow -o out 3>&- &
        exec 5>../slow
        head -c -24 ../growing.vq >&5
        until_it_writes $!
        FILE_SYSTEM=$system with_files full -1 splat-convert ../ball.vq -o out
        splat-convert ../ball.vq | cmp - out
        tail -c 24 ../growing.vq >&5
        exec 5>&-
        wait $!
        splat-convert ../growing.vq | cmp - out
        [[ $(ls -A) == $'old\nout' ]]
    done
}

@test "a new file has the mode that the umask leaves" {
    umask 027
    splat-info ../ball.vq -o nameless
    FILE_SYSTEM=nfs with_files full -1 splat-info ../ball.vq -o hidden
    [[ $(stat -c %a nameless hidden) == $'640\n640' ]]
}

# peaks FRAMES: the most megabytes that each stage of a claymation holds.
peaks() {
    printf 'frames 1-%d\nadd sphere radius@1=1 radius@%d=0.8\n' "$1" "$1" >clay.sdf
    printf 'frames 1-%d\nmodel clay file=3\ninstance clay\n' "$1" >clay.scene
    stopwatch 1 0 \
        'sdf-eval -j 1 -d cpu -r 8 clay.sdf -o 1' 'splat-cluster -j 1 1 -o 2' 'splat-vq -j 1 2 -o 3' \
        'splat-scene clay.scene -o 4' "$RENDER -j 1 --history 2 4 -o 5" \
        'splat-taa -j 1 -f frames 5 -o 6' 'splat-blur -j 1 -f y4m 6' | cut -d ' ' -f 3
}

# Set FILM_FRAMES=10000 for a closer look.
@test "every stage of a long claymation runs in the memory of a short one" {
    ! is_sanitised || skip "AddressSanitizer holds freed memory in quarantine"
    peaks 4 >compiling
    peaks 100 >short
    peaks "${FILM_FRAMES:-1000}" >long
    paste short long | awk '{ print } $2 > $1 + 2 { grew = 1 } END { exit grew || NR != 7 }'
}
