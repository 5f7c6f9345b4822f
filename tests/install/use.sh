#!/usr/bin/env bash
# Usage: use.sh PREFIX
# Does the main job, in each way, with an installed gpulap alone.
prefix=$(realpath "$1")
gpulap=$prefix/bin/gpulap
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

timed 'primary rays' "$gpulap" demo --headless --frames 10 --size 16x9 -o gpulap.json

examples=$prefix/share/doc/gpulap/examples
quietly cmake -S "$examples/frame_loop" -B example -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build example
timed blur example/frame-loop 10

cp "$examples/plain/main.c" plain.c
# The library has a function of this name, and must keep it to itself.
cat "$examples/frame_loop/main.c" - >app.c <<<'int lap_now(void) { return 0; }'

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
eval "flags=($(pkg-config --cflags --libs gpulap))"
# shellcheck disable=SC2154 # eval has set them, as a makefile's shell would.
quietly cc -std=c11 -Wall -Wpedantic -Werror -o app app.c "${flags[@]}"
timed blur ./app 10
for compiler in g++ clang++; do
    quietly "$compiler" -std=c++20 -Wall -Wpedantic -Werror -o app++ -x c++ app.c "${flags[@]}"
    timed blur ./app++ 10
done
readelf --dynamic app | grep -q 'NEEDED.*\[libgpulap\.so\.0\]' || fail "the library has no SONAME"

{
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(user C)' \
        'add_executable(app app.c)'
    "$project/tests/docs/block.sh" installing.cmake.1
    cat <<'END'
find_package(gpulap 0.1 REQUIRED)
add_executable(shared_app app.c)
target_link_libraries(shared_app PRIVATE gpulap::shared)
add_executable(plain plain.c)
target_link_libraries(plain PRIVATE gpulap::wgpu)
add_executable(captured plain.c)
target_link_libraries(captured PRIVATE gpulap::capture)
file(WRITE pace.c "#include <gpulap/job.h>\nint main(void) { return gpulap_frozen_ns() != 0; }")
add_executable(pace pace.c)
target_link_libraries(pace PRIVATE gpulap::pace)
END
} >CMakeLists.txt
quietly cmake -S . -B build -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build build
timed blur build/app 10
timed blur build/shared_app 10
timed glow "$gpulap" record -- build/plain 10
timed glow "$gpulap" record -- env --unset=LD_PRELOAD build/captured 10
timed spread_across "$gpulap" record --api vulkan -- build/plain 10
quietly build/pace

for library in "$prefix"/lib/libgpulap{.a,-pace.a,-capture.a}; do
    nm --extern-only --defined-only --format=just-symbols "$library"
done >symbols
nm --dynamic --defined-only --format=just-symbols "$prefix/lib/libgpulap.so" >>symbols
grep -q '^gpulap_end_frame$' symbols || fail "no symbols were listed"
! grep -Ev '^(gpulap_|__wrap_|$)|:$' symbols || fail "those symbols are not public"

quietly groff -man -ww -Tutf8 -P-cbou "$prefix/share/man/man1/gpulap.1"
grep -q -- '--frame-on EVENT' log || fail "the manual page lacks an option"
! grep 'warning:' log || fail "the manual page is malformed"

# shellcheck source=packaging/completion.bash
source "$prefix/share/bash-completion/completions/gpulap"
# completes EXPECTED WORD...
completes() {
    COMP_WORDS=(gpulap "${@:2}") COMP_CWORD=$(($# - 1))
    _gpulap "$gpulap"
    [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}
completes 'record report resume' re
completes '--frame-on --frames' record --fra
completes 'fence frame' record --detail f
completes '' record -- ./app --fra
