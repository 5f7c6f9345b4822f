#!/usr/bin/env bash
# Another project builds the library for its own Dawn, and runs the graph recorder. Argument: Dawn's prefix.
# shellcheck source-path=SCRIPTDIR
project=$(realpath "$(dirname "$0")/../..")
source "$(dirname "$0")/../device/common.sh"

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C)
add_library(their_dawn SHARED IMPORTED)
set_target_properties(their_dawn PROPERTIES IMPORTED_LOCATION "$1/lib/libwebgpu_dawn.so"
  INTERFACE_INCLUDE_DIRECTORIES "$1/include")
add_subdirectory("$project" gpulap)
add_executable(user "$project/tests/device/graph_recorder.c" "$project/examples/common/device.c")
target_include_directories(user PRIVATE "$project/examples/common")
target_link_libraries(user PRIVATE gpulap::gpulap)
END

for way in "-DWGPU_ROOT=$1" -DGPULAP_WEBGPU_TARGET=their_dawn; do
    cmake -S . -B build --log-level=WARNING -DWGPU_ROOT=/nonexistent "$way"
    cmake --build build --parallel 2 >/dev/null
    build/user gpulap.json || fail "the program did not run, with $way"
    grep -q SwiftShader gpulap.json || fail "the recording does not name Dawn's device"
    rm build/user gpulap.json
done
