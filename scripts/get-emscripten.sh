#!/usr/bin/env bash
# Usage: get-emscripten.sh FOLDER
# Prints the absolute path of a folder whose emcc and emcmake need no other set-up. The first of
# these serves:
#   1. the folder in GPULAP_EMSCRIPTEN, which an earlier run filled or which holds emcc itself
#   2. FOLDER, if an earlier run filled it
#   3. the emcc on PATH, if it is version 4 or later and can link an optimised program
#   4. conda-forge's, put in FOLDER, if micromamba, mamba or conda is on PATH
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

is_filled() {
    [[ -f $1/ready && -x $1/sdk/bin/emcc ]]
}

is_suitable() {
    local version scratch status=0
    version=$("$1/emcc" -dumpversion 2>/dev/null) || return 1
    [[ $version =~ ^([0-9]+)\. && -x $1/emcmake ]] && ((BASH_REMATCH[1] >= 4)) || return 1
    scratch=$(mktemp -d)
    echo 'int main(void) { return 0; }' >"$scratch/probe.c"
    "$1/emcc" -O2 "$scratch/probe.c" -o "$scratch/probe.js" >/dev/null 2>&1 || status=1
    rm -rf -- "$scratch"
    return $status
}

[[ $# == 1 && -n $1 ]] || fail "usage: get-emscripten.sh FOLDER"
if [[ -n ${GPULAP_EMSCRIPTEN:-} ]]; then
    for filled in "$GPULAP_EMSCRIPTEN" "${GPULAP_EMSCRIPTEN%/sdk/bin}"; do
        ! is_filled "$filled" || use "$filled/sdk/bin"
    done
    is_suitable "$GPULAP_EMSCRIPTEN" ||
        fail "GPULAP_EMSCRIPTEN ('$GPULAP_EMSCRIPTEN') must be a folder that this script filled," \
            "or hold a working emcc and emcmake of version 4 or later"
    use "$GPULAP_EMSCRIPTEN"
fi

folder=${1%/}
[[ $folder == /* ]] || folder=$PWD/$folder
! is_filled "$folder" || use "$folder/sdk/bin"

if emcc=$(type -P emcc); then
    ! is_suitable "$(dirname "$emcc")" || use "$(dirname "$emcc")"
    say "$emcc is older than version 4, or cannot link"
fi

client=$(type -P micromamba || type -P mamba || type -P conda) ||
    fail "please put Emscripten 4 or later on PATH, or micromamba so that it can be installed"
lock_for "$folder"
! is_filled "$folder" || use "$folder/sdk/bin"
[[ ! -e $folder || -f $folder/unfinished ]] ||
    fail "$folder is in the way: it does not hold Emscripten. Remove it"
command -v python3 >/dev/null || "$(dirname "$0")/install-packages.sh" python

# A conda prefix cannot be moved into place, so a marker says how far this got.
rm -rf -- "$folder"
mkdir -p -- "$folder"
: >"$folder/unfinished"
say "getting Emscripten from conda-forge (2 GB on disk)"
# The Binaryen that the package depends on is too old for it from -O2 up.
for package in sdk:emscripten=4.0.9 binaryen:binaryen=121; do
    "$client" create --yes --quiet --prefix "$folder/${package%%:*}" --override-channels \
        --channel conda-forge "${package#*:}" >&2 || fail "$client could not provide ${package#*:}"
done
sed -i 's|^BINARYEN_ROOT = .*|BINARYEN_ROOT = os.path.join(LLVM_ROOT, "../../binaryen")|' \
    "$folder/sdk/lib/emscripten-4.0.9/.emscripten"
is_suitable "$folder/sdk/bin" || fail "the Emscripten in $folder cannot link a program"
mv -- "$folder/unfinished" "$folder/ready"
use "$folder/sdk/bin"
