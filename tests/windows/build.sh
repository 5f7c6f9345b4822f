#!/usr/bin/env bash
# Usage: tests/windows/build.sh BUILD_DIR WGPU_ROOT
# Compiles and links the library and the portable commands for Windows, with MinGW. It runs neither.
# Debian has no wgpu-native or YAJL for Windows, so those two are linked through import libraries that
# list what their Linux builds export.
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"/stand-ins/{include,lib/pkgconfig}
build=$(realpath "$1")
stand_ins=$build/stand-ins
tools=x86_64-w64-mingw32

# import NAME LINUX_LIBRARY
import() {
    { echo EXPORTS && nm --dynamic --defined-only --format=just-symbols "$2"; } >"$stand_ins/$1.def"
    $tools-dlltool --input-def "$stand_ins/$1.def" --dllname "$1.dll" --output-lib "$stand_ins/lib/lib$1.a"
}

import wgpu_native "$2/lib/libwgpu_native.so"
find "$2/include" \( -name webgpu.h -o -name wgpu.h \) -exec cp {} "$stand_ins/include" \;
import yajl "$(cc -print-file-name=libyajl.so)"
cp -r /usr/include/yajl "$stand_ins/include"
cat >"$stand_ins/lib/pkgconfig/yajl.pc" <<'END'
Name: yajl
Description: A stand-in
Version: 2
Cflags: -I${pcfiledir}/../../include
Libs: -L${pcfiledir}/.. -lyajl
END
export PKG_CONFIG_LIBDIR=$stand_ins/lib/pkgconfig:/usr/$tools/lib/pkgconfig

# build_in FOLDER OPTION
build_in() {
    cmake -S "$project" -B "$build/$1" --toolchain "$project/cmake/mingw.cmake" --log-level=WARNING \
        -DWGPU_ROOT="$stand_ins" -DGPULAP_WERROR=ON -DCMAKE_BUILD_TYPE=Debug "${@:2}"
    cmake --build "$build/$1" --parallel "$(nproc)" >"$build/$1.log" || { cat "$build/$1.log" && exit 1; }
}

build_in static
build_in shared -DBUILD_SHARED_LIBS=ON -DGPULAP_TOOLS=OFF
ls "$build"/static/{bin/gpulap.exe,lib/libgpulap.a}
$tools-objdump --private-headers "$build/shared/src/libgpulap.dll" |
    sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/.*\] //p' | tail -n +2 >"$build/exports"
grep -qx gpulap_end_frame "$build/exports"
if grep -v '^gpulap_' "$build/exports"; then
    echo "FAILED: the DLL exports those, which are not public" >&2
    exit 1
fi
