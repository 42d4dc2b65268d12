#!/usr/bin/env bats
# The last commit on a fresh Debian 12, as ordinary users meet it. The tests run in order, in one
# root from debootstrap, so they need root and a mirror. DEBIAN_ROOT names a bare root to copy.
# shellcheck disable=SC2016 # commands are expanded inside the root

load ../cli/common

PIPE='echo add torus radius=1 tube=0.4 color=#c64 gloss=0.6 | sdf-eval -r 100 | splat-cluster \
    | splat-vq | tee ring.vq | splat-render -s 48x27 -n 1 --history 1 -e "set instance looseness=0.5" \
    -e ground -e "lamp at=1,2,1" -e "sun from=1,1,1" -e "fog density=0.05" | splat-taa --bloom >ring.png'

setup_file() {
    export SYSTEM=$BATS_FILE_TMPDIR/builder BARE=$BATS_FILE_TMPDIR/bare
    if [[ ${DEBIAN_ROOT-} ]]; then
        cp -a "$DEBIAN_ROOT" "$BARE"
    else
        debootstrap --variant=minbase bookworm "$BARE"
    fi
    SYSTEM=$BARE as root 'useradd -m builder && useradd -m artist && apt-get update -qq'
    cp -a "$BARE" "$SYSTEM"
    apt_install git make sudo
    echo 'builder ALL=(ALL) NOPASSWD: ALL' >"$SYSTEM/etc/sudoers.d/builder"
    git clone -q --bare --no-hardlinks "$ROOT" "$SYSTEM/srv/impasto.git"
    as root 'chown -R builder /srv/impasto.git'
}

# as USER COMMAND: in the root, from that user's home. The mounts are private, and end with it.
as() {
    unshare -m sh -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"' \
        "$SYSTEM" /bin/su - "$1" -s /bin/bash -c "set -e -o pipefail; $2" </dev/null
}

apt_install() {
    as root "DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $* >/dev/null"
}

# like_gccs FOLDER: the pipe's results there are like those of gcc's build.
like_gccs() {
    as artist "for file in ring.vq ring.png; do splat-diff \$file $1/\$file; done"
}

@test "a clone needs only make demo" {
    as builder 'git clone -q file:///srv/impasto.git; make -C impasto demo; test -s impasto/demo.png'
}

@test "once it is installed, another user runs the pipe with no source tree" {
    as builder 'cd impasto; make dist deb; cp build/impasto*.{gz,deb} ~; sudo make install; cd; rm -rf impasto'
    as artist "$PIPE"
    as artist 'echo add box size=1 >box.sdf; echo include impasto.mk >Makefile; make box.vq EVALFLAGS=-r20'
}

@test "the package brings all that the tools need" {
    cp "$SYSTEM"/home/builder/*.deb "$BARE/tmp/impasto.deb"
    SYSTEM=$BARE apt_install /tmp/impasto.deb
    SYSTEM=$BARE as artist "$PIPE"
    cmp {"$SYSTEM","$BARE"}/home/artist/ring.png
    SYSTEM=$BARE as artist 'echo add box size=1 | sdf-eval -r 8 --emit bricks | sdf-mesh -f glb | splat-convert -r 20 >box'
    SYSTEM=$BARE as root 'dpkg --verify impasto; dpkg --purge impasto'
}

@test "the tarball builds with clang, with no warning, and its threads wait passively" {
    apt_install clang libomp-dev
    as builder 'tar -xf impasto-*.tar.gz; make -C impasto-*/ -k CC=clang CFLAGS="-O2 -Werror" BUILD=/tmp/clang'
    as artist "mkdir clang; cd clang; PATH=/tmp/clang/bin:\$PATH; $PIPE"
    like_gccs clang
    for tool in /usr/local/bin/splat-vq /tmp/clang/bin/splat-vq; do
        run -0 as artist "OMP_DISPLAY_ENV=true $tool --version"
        [[ $output =~ OMP_WAIT_POLICY\ ?=\ ?\'PASSIVE\' ]]
    done
}

@test "it cross-compiles for arm64, where the pipe and the unit tests run" {
    as root 'dpkg --add-architecture arm64; apt-get update -qq'
    apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user mesa-vulkan-drivers:arm64 \
        {zlib1g,lib{vulkan,deflate,lz4,png,openexr,assimp,stb,cmocka}}-dev:arm64
    as builder 'make -C impasto-*/ -k CC=aarch64-linux-gnu-gcc CFLAGS="-O2 -Werror" BUILD=/tmp/arm64 \
        all /tmp/arm64/tests/unit/{evaluate,rans,stream,vq}'
    as artist 'for unit in evaluate rans stream vq; do qemu-aarch64 /tmp/arm64/tests/unit/$unit; done'
    as artist "mkdir arm64; cd arm64; $(sed -E 's,(sdf|splat)-,qemu-aarch64 /tmp/arm64/bin/&,g' <<<"$PIPE")"
    like_gccs arm64
}
