#!/usr/bin/env bash
# Usage: build-web.sh BUILD_FOLDER TARGET [CMAKE_ARGUMENT]...
# Builds a target with Emscripten, in BUILD_FOLDER/emscripten-build.
set -euo pipefail

if [[ $# -lt 2 || -z $1 ]]; then
    echo "gpulap: usage: build-web.sh BUILD_FOLDER TARGET [CMAKE_ARGUMENT]..." >&2
    exit 1
fi
root=$(cd "$(dirname "$0")/.." && pwd)
out=$1/emscripten-build

emscripten=$("$root/scripts/get-emscripten.sh" "$1/emscripten")
"$emscripten/emcmake" cmake -S "$root" -B "$out" --log-level=WARNING -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DCMAKE_TARGET_MESSAGES=OFF "${@:3}"
MAKEFLAGS=--no-print-directory cmake --build "$out" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$2"
