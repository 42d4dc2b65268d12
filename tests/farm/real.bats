#!/usr/bin/env bats
# splat-farm on a cluster of one node, with two cores and a GPU that exists only in name.
# shellcheck disable=SC2154 # farm.bash sets $started

load ../cli/common
load ../cli/farm

start_slurm() {
    export SLURM_CONF=$PWD/slurm.conf
    cat >slurm.conf <<END
ClusterName=t
SlurmctldHost=localhost
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=/run/munge.sock
StateSaveLocation=/run/slurmctld
SlurmdSpoolDir=/run/slurmd
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
MaxArraySize=2
GresTypes=gpu
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:1
PartitionName=p Nodes=n1 Default=YES
END
    echo 'Name=gpu File=/dev/zero' >gres.conf
    mungekey --keyfile=/run/munge.key
    munged --force --socket=/run/munge.sock --key-file=/run/munge.key --pid-file=/run/munge.pid \
        --seed-file=/run/munge.seed --log-file=/run/munge.log
    slurmctld -D &>/run/slurmctld.log &
    await scontrol ping >/dev/null
    slurmd -D -N n1 &>/run/slurmd.log &
    await node_is_idle
}

start_sshd() {
    mkdir /run/sshd
    ssh-keygen -q -t ed25519 -N '' -f key
    echo "127.0.0.1 $(<key.pub)" >known
    export PARALLEL_SSH="ssh -F none -o UserKnownHostsFile=$PWD/known -o IdentitiesOnly=yes -i $PWD/key"
    "$(command -v sshd)" -f /dev/null -h "$PWD/key" -o "AuthorizedKeysFile=$PWD/key.pub" -o StrictModes=no \
        -o "SetEnv=PATH=$PATH"
}

node_is_idle() {
    [[ $(sinfo --noheader --format=%t) == idle && -z $(squeue --noheader) ]]
}

setup_file() {
    [[ $OWN_NETWORK ]] || { echo 'run these with make test-farm' && false; }
    cd "$BATS_FILE_TMPDIR" || return
    { start_sshd && start_slurm; } 3>&-
}

teardown_file() {
    scontrol shutdown
    kill "$(</run/munge.pid)" "$(</run/sshd.pid)"
}

@test "an array that loses a task part-way resumes to the film of a single run" {
    mkdir -- "$ODD"
    local options=(--slurm --chunk 2 -e "# $ODD" -o "$ODD/f.%04d.png")
    hold 7-12
    start "${options[@]}"
    await test -s ../held -a -e "./$ODD/f.0006.png" -a -e "./$ODD/f.0007.png"
    scancel --full --signal=KILL "$(cut -d ' ' -f 2 ../held)"
    ends 1
    [[ $(<../said) == *'missing frames '*12' ('* ]]

    [[ $(farm --stats "${options[@]}" 2>&1) == *'"frames": '[1-5],* ]]
    is_the_film "$ODD"/*
}

@test "Ctrl-C cancels the array's running and waiting tasks" {
    hold 1-6
    start --slurm --chunk 6 --jobs 1 -o f.##.png
    await test -s ../held
    kill -INT "$started"
    ends 130
    await node_is_idle
    renderer_has_ended
    [ "$(scontrol show job "$(sed 's/.* //; s/_.*//' ../held)" | grep -c JobState=CANCELLED)" = 2 ]
}

@test "the next run cancels the array of one that was killed, and keeps its frames" {
    hold 1-6
    start --slurm --chunk 6 --jobs 1 -o f.##.png
    await test -s ../held -a -e f.01.png
    kill -KILL "$started"
    ends 137
    [[ $(farm --dry-run -o f.##.png) == '0 '[2-6]-12 ]]
    await node_is_idle
    renderer_has_ended
}

@test "a task that is given a GPU fails if it cannot use it" {
    if splat-render -d list | grep -q gpu; then
        skip 'there is a GPU'
    fi
    refuses 'no GPU has a Vulkan driver' farm --slurm -d auto -o %j.##.png
    scontrol show job | grep 'TresPerNode=.*gpu:1'
    [ -z "$(ls)" ]
}

@test "what Slurm refuses is one line" {
    refuses 'invalid partition' farm --slurm -X --partition=none -o f.##.png
}

@test "chunks over ssh make the film of a single run" {
    mkdir -- "$ODD"
    farm -S 127.0.0.1 --jobs 2 --chunk 4 -e "# $ODD" -o "$ODD/$ODD.##.png"
    is_the_film "$ODD"/*
}
