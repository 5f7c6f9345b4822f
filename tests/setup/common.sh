# shellcheck shell=bash
# Sourced by the set-up tests. They run in a folder with a space in its name, and neither install
# nor download anything.
set -euo pipefail
unset GPULAP_BROWSER GPULAP_FIREFOX WGPU_ROOT WGPU_ARCHIVE GPULAP_NO_INSTALL MAKEFLAGS MAKELEVEL

project=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/a folder/bin"
cd "$scratch/a folder"
touch out err calls

fail() {
    echo "FAILED: $*" >&2
    tail -n 30 out err calls >&2
    exit 1
}

# The scripts under test find only the programs in bin.
for program in bash cp dirname env flock mkdir mv realpath rm unzip; do
    ln -s "$(type -P $program)" bin/
done

# mock NAME CODE: a program that notes its arguments in the file calls, then runs the code.
mock() {
    printf '#!/usr/bin/env bash\necho %s "$*" >>%q\n%s\n' "$1" "$PWD/calls" "${2:-}" >"bin/$1"
    chmod +x "bin/$1"
}

run_script() {
    : >calls
    PATH=$PWD/bin "$project/scripts/$1" "${@:2}" >out 2>err
}

succeeds() {
    "$@" || fail "exit status $? from: $*"
}

# refused TEXT COMMAND...
refused() {
    ! "${@:2}" || fail "success from: ${*:2}"
    has err "$1"
}

has() {
    grep -q -- "$2" "$1" || fail "no '$2' in $1"
}

lacks() {
    ! grep -q -- "$2" "$1" || fail "'$2' in $1"
}

# pack_release HEADERS LIBRARY: makes release.zip as the makers lay it out, from the folder release.
pack_release() {
    mkdir -p release/include/webgpu release/lib
    cp "$1/webgpu.h" "$1/wgpu.h" release/include/webgpu/
    cp "$2" release/lib/
    (cd release && cmake -E tar cf ../release.zip --format=zip include lib)
}
