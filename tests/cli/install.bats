#!/usr/bin/env bats
# make install, uninstall and dist, and the completion. The slow checks are in tests/install.

load common

export MAKEFLAGS=''

# The build is taken as it is.
project_make() {
    make -s -C "$ROOT" -o all BUILD="$BUILD" "$@" >/dev/null
}

# offers WORD...: what completion offers for the last of a command's words.
# shellcheck disable=SC2034 # the completion reads these variables
offers() {
    local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY=()
    # shellcheck source=lib/share/completion.bash
    source "$ROOT/lib/share/completion.bash"
    _impasto "$1" "${@: -1}" "${@: -2:1}" || true
    echo "${COMPREPLY[*]}"
}

@test "install gives each tool its page and completion, and uninstall takes all and only those" {
    local stage="$PWD/a stage" tool
    mkdir -p "$stage/opt/bin"
    touch "$stage/opt/bin/other"
    project_make install DESTDIR="$stage" PREFIX=/opt
    for tool in "$ROOT"/cmd/*; do
        tool=$(basename "$tool" .c)
        [[ $("$stage/opt/bin/$tool" --version) == "$tool (Impasto) "* ]]
        [ -s "$stage/opt/share/man/man1/$tool.1" ]
        bash -c '. "$1" && complete -p "$2"' - "$stage/opt/share/bash-completion/completions/$tool" "$tool"
    done
    [ -z "$(find "$stage/opt"/{include,share} ! -perm -444)" ]
    project_make uninstall DESTDIR="$stage" PREFIX=/opt
    [ "$(find "$stage" ! -type d -o -name impasto)" = "$stage/opt/bin/other" ]
}

@test "the installed examples build with the installed tools and rules" {
    project_make install PREFIX="$PWD/usr"
    PATH=/usr/bin:/bin make -s -f usr/share/doc/impasto/examples/Makefile EVAL='-r 16' out/steps.pack
    [ "$(fact kind out/steps.pack)" = scene ]
    run ! grep -rF "$ROOT/examples" out
}

@test "the tarball holds the sources, and gives the same tarball again without git" {
    project_make dist BUILD="$PWD"
    (umask 077 && tar -xf impasto-*.tar.gz --no-same-permissions)
    make -s -C impasto-*/ dist
    cmp impasto-*.tar.gz impasto-*/build/impasto-*.tar.gz
    (cd impasto-*/ && .ci/packages check build)
}

@test "completion offers a tool's options, and their words" {
    [ "$(offers splat-render --h)" = '--history --help' ]
    [ "$(offers splat-render --pass a)" = 'albedo ao' ]
    [ "$(offers splat-taa --tonemap = f)" = filmic ]
    [ "$(offers splat-taa --format =)" = 'png exr pfm y4m frames' ]
    [ "$(offers sdf-mesh --up -)" = '-y -z' ]
    [ "$(offers sdf-eval -d '')" = 'auto cpu gpu list' ]
    [ "$(offers sdf-eval --heat --v)" = '--voxel --version' ]
    [ "$(offers splat-farm --pass a) $(offers splat-farm --blo)" = 'albedo ao --bloom' ]
    [ -z "$(offers sdf-eval -o '')$(offers sdf-eval -r -)$(offers sdf-eval mu)" ]
}
