#!/usr/bin/env bats
# The manual's examples run as typed, and it leaves no tool or option out.

load common

examples_of() {
    awk '/^\.Sh/ { wanted = $2 == "EXAMPLES" } /^\.Ed/ { inside = 0 }
         wanted && inside; /^\.Bd/ { inside = 1 }' "$1" | sed 's/\\&//g; s/\\e/\\/g'
}

@test "every page's examples run" {
    export MAKEFLAGS=-I$ROOT/lib/share
    for page in "$ROOT"/man/*.[15] "$ROOT"/man/impasto{,-make}.7; do
        mkdir "${page##*/}"
        examples_of "$page" >script
        [ -s script ] || { echo "$page has no example" && false; }
        (cd "${page##*/}" && bash -e -o pipefail ../script >/dev/null) || { echo "in $page" && false; }
    done
}

@test "every option of every tool is on its page" {
    for source in "$ROOT"/cmd/*; do
        tool=$(basename "$source" .c)
        "$tool" --help | sed -nE 's/^  (-(.), |    )--([a-z-]+).*/(\2|-\3)/p' | sed 's/(|/(/' >options
        [ -s options ]
        while read -r option; do
            grep -Eq "Fl $option( |\$)" "$ROOT/man/$tool.1" || { echo "$tool.1 lacks $option" && false; }
        done <options
    done
}

@test "the README's commands run, on its own sculpt" {
    grep -E '^(add|subtract|paint) ' "$ROOT/README.md" >mug.sdf
    sdf-eval -r 30 mug.sdf | splat-convert -o scan.ply
    grep -E '^(sdf|splat)-' "$ROOT/README.md" \
        | sed 's/splat-render/& -s 32x18 -n 1 --history 0/; s/sdf-eval\( -r [0-9]*\)\?/sdf-eval -r 30/' >script
    bash -e -o pipefail script
    for result in mug.png scan.png painted.png turning.y4m mug.stl; do
        [ -s "$result" ]
    done
}
