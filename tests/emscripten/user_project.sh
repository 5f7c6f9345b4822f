#!/usr/bin/env bash
# Another project builds the library with Emscripten, as the manual shows. Argument: the build folder.
project=$(realpath "$(dirname "$0")/../..")
emscripten=$("$project/scripts/get-emscripten.sh" "$1/emscripten")
# shellcheck source=tests/device/common.sh
source "$project/tests/device/common.sh"

ln -s "$project" gpulap
cat >app.c <<'END'
#include <gpulap/webgpu.h>
int main(void) { return gpulap_create(NULL, NULL, NULL, NULL) != NULL; }
END
{
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(user C)' 'add_executable(app app.c)'
    "$project/tests/docs/block.sh" emscripten.cmake.1
} >CMakeLists.txt
"$emscripten/emcmake" cmake -S . -B build --log-level=WARNING
cmake --build build --parallel 2 >/dev/null
grep -q wgpuQueueSubmit build/app.js || fail "the target did not bring WebGPU"
node build/app.js || fail "the program did not run"
