#!/usr/bin/env bash
# Usage: build-npm.sh BUILD_FOLDER
# Builds the npm package in BUILD_FOLDER/npm/package, and packs it as BUILD_FOLDER/npm/gpulap-*.tgz.
set -euo pipefail

if [[ $# != 1 || -z $1 ]]; then
    echo "gpulap: usage: build-npm.sh BUILD_FOLDER" >&2
    exit 1
fi
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p -- "$1/npm"
out=$(CDPATH='' cd -- "$1/npm" && pwd)

"$root/scripts/get-web-packages.sh" all
emscripten=$("$root/scripts/get-emscripten.sh" "$1/emscripten")
yajl=$("$root/scripts/get-yajl.sh" "$out/yajl")
grep -qs YAJL_SOURCE "$out/wasm/CMakeCache.txt" ||
    "$emscripten/emcmake" cmake -S "$root" -B "$out/wasm" --log-level=WARNING \
        -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_C_FLAGS_MINSIZEREL=-Oz -DCMAKE_TARGET_MESSAGES=OFF \
        -DCMAKE_RULE_MESSAGES=OFF -DGPULAP_NPM=ON -DYAJL_SOURCE="$yajl" >/dev/null
MAKEFLAGS=--no-print-directory cmake --build "$out/wasm" --parallel "$(getconf _NPROCESSORS_ONLN)" \
    --target timing trials reporting gpulap-cli
node "$root/web/gpulap/build.js" "$out/wasm" "$yajl/COPYING" "$out/package"
rm -f -- "$out"/gpulap-*.tgz
echo "$out/$(cd "$out/package" && npm pack --silent --pack-destination "$out")"
