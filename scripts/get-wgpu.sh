#!/usr/bin/env bash
# Usage: get-wgpu.sh FOLDER
# Prints the absolute path of a prefix that holds wgpu-native 27. The first of these serves:
#   1. the prefix in WGPU_ROOT
#   2. FOLDER, if an earlier run filled it; the rest fill it
#   3. the release archive at the local path in WGPU_ARCHIVE
#   4. conda-forge, if micromamba, mamba or conda is on PATH
#   5. the makers' release archive, downloaded
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

release=https://github.com/gfx-rs/wgpu-native/releases/download/v27.0.4.0
layout='webgpu.h and wgpu.h in include/ or include/webgpu/, and libwgpu_native in lib/'

holds_wgpu() {
    local headers=$1/include
    [[ ! -f $headers/webgpu/wgpu.h ]] || headers+=/webgpu
    [[ -s $headers/webgpu.h && -s $headers/wgpu.h ]] || return 1
    for library in "$1"/lib{,64}/libwgpu_native.{so,dylib,a}; do
        [[ ! -s $library ]] || return 0
    done
    return 1
}

need() {
    command -v "$1" >/dev/null || "$(dirname "$0")/install-packages.sh" "$1"
    command -v "$1" >/dev/null || fail "please install $1"
}

unpack() {
    need unzip
    unzip -q "$(realpath -- "$1")" -d "$staging/prefix" >&2 ||
        fail "$1 is damaged, or is no zip archive"
    holds_wgpu "$staging/prefix" || fail "$1 does not have $layout"
}

from_conda() {
    local client
    client=$(type -P micromamba || type -P mamba || type -P conda) || return 1
    say "getting wgpu-native 27 from conda-forge"
    # wgpu-native constrains webgpu-headers to the version that matches.
    if "$client" create --yes --quiet --prefix "$staging/prefix" --override-channels \
        --channel conda-forge wgpu-native=27 webgpu-headers >&2 && holds_wgpu "$staging/prefix"; then
        return 0
    fi
    say "$client could not provide it"
    rm -rf -- "$staging/prefix"
    return 1
}

from_makers() {
    local system url
    system=$(uname -sm)
    [[ $system == 'Linux x86_64' || $system == 'Linux aarch64' ]] ||
        fail "no wgpu-native archive is known for $system. Set WGPU_ROOT to a prefix with $layout"
    url=$release/wgpu-linux-${system#Linux }-release.zip
    need curl
    say "downloading $url"
    curl --fail --location --silent --show-error --proto '=https' --connect-timeout 30 --retry 2 \
        --output "$staging/download.zip" "$url" ||
        fail "the download failed. Get that file some other way, and set WGPU_ARCHIVE to its path"
    unpack "$staging/download.zip"
}

[[ $# == 1 && -n $1 ]] || fail "usage: get-wgpu.sh FOLDER"
if [[ -n ${WGPU_ROOT:-} ]]; then
    holds_wgpu "$WGPU_ROOT" || fail "WGPU_ROOT ('$WGPU_ROOT') must be a prefix with $layout"
    use "$WGPU_ROOT"
fi

folder=${1%/}
[[ $folder == /* ]] || folder=$PWD/$folder
holds_wgpu "$folder" || lock_for "$folder"
! holds_wgpu "$folder" || use "$folder"
[[ ! -e $folder ]] || fail "$folder is in the way: it does not hold wgpu-native. Remove it"

# The folder appears by one rename, so an interrupted run leaves no half of it.
staging=$folder.partial
rm -rf -- "$staging"
mkdir -p -- "$staging"
trap 'rm -rf -- "$staging"' EXIT

if [[ -n ${WGPU_ARCHIVE:-} ]]; then
    [[ -f $WGPU_ARCHIVE ]] || fail "WGPU_ARCHIVE ('$WGPU_ARCHIVE') is not a file"
    unpack "$WGPU_ARCHIVE"
else
    from_conda || from_makers
fi
mv -- "$staging/prefix" "$folder"
use "$folder"
