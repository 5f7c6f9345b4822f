#!/usr/bin/env bash
# The public headers and the shared library, as another project meets them.
# Arguments: the project, wgpu's prefix, and wgpu's headers.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

flags=(-Wall -Wextra -Wpedantic -Werror -I "$1/include")
for header in "$1"/include/gpulap/*.h; do
    name=${header##*/}
    # Only these may need WebGPU's.
    [[ $name == webgpu.h || $name == dispatches.h || $name == graph*.h ]] && webgpu=(-isystem "$3") || webgpu=()
    echo "#include <gpulap/$name>" >alone
    cc -x c -std=c11 -fsyntax-only "${flags[@]}" "${webgpu[@]}" alone || fail "$name, as C"
    c++ -x c++ -std=c++11 -fsyntax-only "${flags[@]}" "${webgpu[@]}" alone || fail "$name, as C++"
done

cat "$1"/include/gpulap/*.h | tr '\n' ' ' | grep -o 'GPULAP_API [A-Za-z][^(;#]*(' |
    grep -o 'gpulap_[a-z_]*($' | tr -d '(' | sort >declared

# A C++ project that uses every function, which also shows that each has C linkage.
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C CXX)
add_subdirectory("$1" gpulap)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE gpulap::gpulap)
END
{
    (cd "$1/include" && printf '#include <%s>\n' gpulap/*.h)
    sed 's/.*/auto use_& = &;/' declared
    echo 'int main() { return gpulap_create(nullptr, nullptr, nullptr, nullptr) != nullptr; }'
} >user.cpp
cmake -S . -B build --log-level=WARNING -DBUILD_SHARED_LIBS=ON -DWGPU_ROOT="$2"
cmake --build build --parallel 2 >/dev/null
build/user || fail "the C++ program did not run"

nm --dynamic --defined-only --format=posix build/gpulap/lib/libgpulap.so | cut -d ' ' -f 1 | sort >exported
diff declared exported || fail "the library does not export exactly what its headers declare"
