#!/usr/bin/env bash
# Another project builds the library for its own Dawn, and runs the graph recorder. Argument: Dawn's prefix.
# shellcheck source-path=SCRIPTDIR
project=$(realpath "$(dirname "$0")/../..")
source "$(dirname "$0")/../device/common.sh"

ln -s "$project" gpulap
# The manual shows two ways, the second in a comment.
for way in '/^# or: /d' '/^set(/d; s/^# or: //'; do
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C)
add_library(dawn::webgpu_dawn SHARED IMPORTED)
set_target_properties(dawn::webgpu_dawn PROPERTIES IMPORTED_LOCATION "$1/lib/libwebgpu_dawn.so"
  INTERFACE_INCLUDE_DIRECTORIES "$1/include")
$("$project/tests/docs/block.sh" library.cmake.1 | sed "$way; s|/path/to/prefix|$1|")
add_executable(user "$project/tests/device/graph_recorder.c" "$project/examples/common/device.c")
target_include_directories(user PRIVATE "$project/examples/common")
target_link_libraries(user PRIVATE gpulap::gpulap)
END
    cmake -S . -B build --log-level=WARNING -DWGPU_ROOT=/nonexistent
    cmake --build build --parallel 2 >/dev/null
    build/user gpulap.json || fail "the program did not run, with $way"
    grep -q SwiftShader gpulap.json || fail "the recording does not name Dawn's device"
    rm build/user gpulap.json
done
