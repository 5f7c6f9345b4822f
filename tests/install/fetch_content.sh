#!/usr/bin/env bash
# Usage: fetch_content.sh GPULAP WGPU_ROOT
# Another project gets the library from a git repository, as docs/reference/installing.md shows.
gpulap=$1
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mkdir origin
cp -r "$project"/{CMakeLists.txt,cmake,include,src} origin
quietly git -C origin init --initial-branch=main
quietly git -C origin add .
quietly git -C origin -c user.name=test -c user.email=test@localhost commit --message=Test
{
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(user C)' \
        'add_executable(app app.c)'
    "$project/tests/docs/block.sh" installing.cmake.2
} | sed "s|/path/to/gpulap|file://$scratch/origin|; s|/path/to/wgpu-native|$2|" >CMakeLists.txt
cp "$project/examples/frame_loop/main.c" app.c
quietly cmake -S . -B build
quietly cmake --build build --parallel 2
mv build/app app
rm -rf build origin
timed blur ./app 10
