#!/usr/bin/env bats
# splat-farm, with GNU parallel and with stand-ins for Slurm and ssh. tests/farm has the real ones.
# shellcheck disable=SC2016,SC2154 # scripts in quotes; bats sets $stderr

load common
load farm

SMALL+=(--pass albedo)

# cluster CONFIGURATION GRES: a Slurm that runs an array's tasks in turn, with three cores each.
cluster() {
    stand_in scontrol "echo '$1'"
    stand_in sinfo "echo '$2'"
    stand_in scancel 'echo "$@" >"$TOP/cancelled"'
    stand_in sbatch '{ printf "%s\n" "$@" && grep "^#SBATCH" "${!#}"; } >"$TOP/submitted"
        [[ $* =~ --array=0-([0-9]+) ]]
        for i in $(seq 0 "${BASH_REMATCH[1]}"); do
            SLURM_ARRAY_TASK_ID=$i SLURM_CPUS_ON_NODE=3 bash "${!#}" >/dev/null
        done'
}

# devices LINE...: what the renderer lists. It notes in ../asked how each task calls it.
devices() {
    printf '%s\n' "$@" | tr ' ' '\t' >../devices
    stand_in splat-render '[[ $* == "-d list" ]] && exec cat "$TOP/devices"
        [[ $* == *" scene" ]] && echo "$*" >>"$TOP/asked"
        exec "$REAL/splat-render" "$@"'
}

@test "chunks make the film of a single run, and a second run renders only what is missing or spoilt" {
    farm --jobs 2 --chunk 6 --progress -o f.%04d.png 2>../said
    is_the_film f.*
    [[ $(tail -1 ../said) == 'Progress: 100%' ]]
    [ "$(ls -A '.f.#.png.farm')" = $'ledger\nlock\nlog' ]

    rm f.0004.png f.0005.png
    : >f.0009.png
    run -0 splat-farm --pass albedo --history 1 -n 1 --size=32x24 --dry-run -o 'f.####.png' <../film.pack
    [ "$output" = '0 4-5,9' ]
    run -0 farm --stats -o f.%04d.png
    [[ $output == '{"tool": "splat-farm", '*'"frames": 3, "tasks": 1, '*'}}' ]]
    is_the_film f.*
}

@test "a changed scene, option or version makes every frame stale, and none stays in the film" {
    pack 1-4
    run -0 farm -o f.##.png
    [ -z "$output" ]
    [ "$(farm --dry-run --bloom -o f.##.png)" = '0 1-4' ]
    for tool in splat-render splat-taa; do
        stand_in $tool '[[ $* == *--version ]] && echo "$0 (Impasto) 99" || exec "$REAL/${0##*/}" "$@"'
    done
    [ "$(farm --dry-run -o f.##.png)" = '0 1-4' ]
    rm ../bin/splat-{render,taa}
    [ -z "$(farm --dry-run -j 1 -d auto -o f.##.png)" ]

    pack 1-3 tint=#0f0
    farm --frames 2 -o f.##.png
    [ "$(echo *)" = f.02.png ]
}

@test "a file that the farm did not make is never removed, nor taken for a frame" {
    echo mine | tee f.13.png f.5.png f.01.png >f.02.jpg
    refuses 'frame 13 is a file that splat-farm did not make' farm --frames 1 -o f.##.png
    rm f.13.png
    farm --frames 1 -o f.##.png
    [[ $(cat f.5.png f.02.jpg) == $'mine\nmine' && $(head -c 4 f.01.png) == ?PNG ]]
}

@test "a killed task fails the run, and the next one finishes the film" {
    hold 1-12
    start -o f.##.png
    await test -s ../held -a -e f.02.png
    refuses 'another splat-farm is rendering it' farm --bloom -o f.%02d.png
    kill -KILL "$(cut -d ' ' -f 1 ../held)"
    ends 1
    [[ $(<../said) == 'splat-farm: f.##.png: missing frames '?'-12 ('*'run this again' ]]
    [[ $(farm --stats -o f.##.png 2>&1) == *'"frames": '[1-9],* ]]
    is_the_film f.*
}

@test "a task that outlives its run puts no old frame in the next run's film" {
    hold 1-12
    start -o f.##.png
    await test -s ../held -a -e f.02.png
    kill -KILL "$started"
    ends 137
    pack 1-2 tint=#0f0
    farm -o f.##.png
    touch ../released
    await renderer_has_ended
    is_the_film f.*
}

@test "an interruption stops the tasks, and cancels an array" {
    hold 1-2
    start --frames 1-2 -o f.##.png
    await test -s ../held
    kill -TERM "$started"
    ends 143
    await renderer_has_ended

    cluster 'MaxArraySize = 1001' '(null)'
    stand_in sbatch 'printf "%s\n" "$@" >"$TOP/submitted" && exec sleep 60'
    start --slurm -o f.##.png
    await test -s ../submitted
    kill -INT "$started"
    ends 130
    grep -x -e "$(sed s/name/job-name/ ../cancelled)" ../submitted
    [[ ! -s ../said && $(echo .f*/*/) == '.f*/*/' ]]
}

@test "options reach the tools, and names stay text, through parallel and ssh" {
    stand_in ssh 'while [[ $1 != -- ]]; do shift; done; cd / && exec env -u IMPASTO_DEVICE -u LC_ALL SHELL=sh sh -c "${*:2}"'
    local render=("${SMALL[@]}" -e "set instance tint=#48c # $ODD" --turntable 2) post=(--shutter 1 --exposure -1 -f pfm)
    mkdir -- "$ODD"$'\n'
    farm -S one "${render[@]}" "${post[@]}" -o "$ODD"$'\n'"/$ODD%d #.img"
    splat-render "${render[@]}" ../film.pack | splat-blur "${post[@]}" \
        | cmp - <(cat -- "$ODD"$'\n'"/$ODD%d "[12].img)
    [ -z "$(find .. -name hit)" ]
}

@test "an array stays within Slurm's limits, and takes its threads from the allocation" {
    devices '0 0 cpu llvmpipe'
    cluster $'MaxArraySize = 9\nSchedulerParameters = defer,max_array_tasks=2' 'gpu:2'
    farm --slurm --chunk 1 --jobs 5 -X "--comment=$ODD" -o f.##.png
    is_the_film f.*
    grep -Fx -e '--array=0-1%5' ../submitted
    grep -aFx -e "--comment=$ODD" ../submitted
    run ! grep gres ../submitted
    [ "$(grep -c -e '-d cpu -j 3 ' ../asked)" = 2 ]

    cluster 'MaxArraySize = 3' '(null)'
    [ "$(farm --slurm --dry-run --chunk 1 -o g.##.png)" = $'0 1-4\n1 5-8\n2 9-12' ]
    cluster 'MaxArraySize = 0' '(null)'
    refuses 'limit' farm --slurm -o g.##.png
}

@test "a task asks for a GPU where there are any, uses the one that it is given, and never falls back" {
    local uuid=00000000-0000-0000-0000-00000000000
    cluster 'MaxArraySize = 1001' $'(null)\nmps:100,gpu:a100:4(S:0)'
    devices "0 ${uuid}a gpu A" "1 ${uuid}b gpu B" "2 ${uuid}c cpu llvmpipe"
    stand_in nvidia-smi "[[ \$2 == 1 ]] && echo GPU-${uuid}a"
    export SLURM_JOB_GPUS=1
    CUDA_VISIBLE_DEVICES=1 refuses 'no such device' farm --slurm -d auto -j 2 -o f.##.png
    [ "$(grep '^#' ../submitted)" = $'#SBATCH --gres=gpu:1\n#SBATCH --cpus-per-task=2' ]
    CUDA_VISIBLE_DEVICES='' refuses 'no such device' farm --slurm -d auto -o f.##.png
    [[ $(<../asked) == *"-d GPU-${uuid}a -j 2 "*"-d ${uuid}b -j 3 "* ]]

    devices "0 ${uuid}c cpu llvmpipe"
    stand_in nvidia-smi 'echo GPU 0: with no Vulkan driver'
    run farm -d auto --frames 1 -o f.##.png
    [[ $(tail -1 ../asked) == *'-d gpu '* ]]
}

@test "a node with another version renders nothing" {
    cluster 'MaxArraySize = 1001' '(null)'
    stand_in splat-taa '[[ $SLURM_ARRAY_TASK_ID ]] && echo splat-taa 99 || exec "$REAL/splat-taa" "$@"'
    refuses 'install the same version' farm --slurm -o f.##.png
    [ -z "$(ls)" ]
}

@test "every frame is in one chunk, and lead-in is a small part of each" {
    plan() {
        splat-farm -S one --dry-run -o f.#.png "$@" ../film.pack
    }
    [ "$(plan --turntable 96)" = $'0 1-28\n1 29-62\n2 63-96' ]
    [ "$(plan -n 32)" = $'0 1-4\n1 5-8\n2 9-12' ]
    [ "$(plan --turntable 96 --frames '1-96x12, 13')" = $'0 1,13,25,37\n1 49,61,73,85' ]
    plan -e 'frames 1-100000' | awk -F '[ -]' '$1 != NR - 1 || $2 != last + 1 || $3 - $2 < 90 { wrong = 1 }
        { last = $3 } END { exit wrong || last != 100000 || NR != 1000 }'
    [ "$(plan --turntable 4100 --frames 1-4100x2 --chunk 9999 | awk -F , '{ print NF }')" = $'1024\n1024\n2' ]
}

@test "the commands in the README and the manual plan the whole film" {
    cluster 'MaxArraySize = 1001' '(null)'
    mkdir film && cp ../film.pack .
    grep -ho 'splat-farm -.* film.pack' "$ROOT"/{README.md,man/splat-farm.1} | sed 's/$/ --dry-run/' >script
    [ "$(bash -e script)" = $'0 1-12\n0 1-12\n0 1-12' ]
}

@test "wrong usage and bad input are one line, and cost no frame" {
    exits 2 'f.%04d.png' farm -o 'take#1/f.png'
    exits 2 'writes images' farm -o f.#.y4m
    exits 2 '--tonemap: ' farm --tonemap dull -o f.#.png
    exits 2 '--chunk: ' farm --chunk 0 -o f.#.png
    exits 2 'not both' farm --slurm -S one -o f.#.png
    exits 2 'pack that line' farm -e 'sky FILE = a.exr' -o f.#.png
    refuses 'no/f.#.png: cannot write it' farm -o no/f.#.png
    refuses 'absent: cannot open it' splat-farm -o f.#.png absent

    farm --frames 1 -o f.#.png
    refuses 'no frame 13; give --frames within 1-12' farm --bloom --frames 9-13 -o f.#.png
    refuses 'limit' farm -e 'frames 1-1000001' -o f.#.png
    refuses 'did you mean sky' farm -e skyy -o f.#.png
    truncate -s -9 ../film.pack
    refuses 'splat-farm: ../film.pack: ' farm -o f.#.png
    [ "$(ls)" = f.1.png ]
}
