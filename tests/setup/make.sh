#!/usr/bin/env bash
# From a release archive to a running demo, and to installed copies. Arguments: wgpu's headers and library.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

pack_release "$1" "$2"
ln -s "$project" 'the project'
build="$PWD/my build"
export GPULAP_NO_INSTALL=1 WGPU_ARCHIVE=$PWD/release.zip
unset XDG_RUNTIME_DIR

run_make() {
    make -C 'the project' BUILD_DIR="$build" "$@" >out 2>err
}

refused 'WGPU_ROOT.*must be a prefix' run_make WGPU_ROOT="$PWD/bin"

succeeds run_make demo CMAKE_ARGS=-DCMAKE_BUILD_TYPE=Debug ARGS='--headless --frames 2 --size 16x9'
has out 'primary rays'
has err 'the panels are in .*/demo.html'
has "$build/demo.html" 'application/gzip'
lacks err XDG_RUNTIME_DIR

# A conda prefix has its own C++ runtime beside wgpu, which must not displace the system's.
for library in libgcc_s.so.1 libstdc++.so.6 libm.so.6; do
    echo 'not a library' >release/lib/$library
done
succeeds run_make WGPU_ROOT="$PWD/release" CMAKE_ARGS=-DCMAKE_BUILD_TYPE=Debug
succeeds run_make install PREFIX="$PWD/installed"
succeeds run_make package WGPU_ROOT="$PWD/release"
mkdir unpacked
tar -xf "$build"/gpulap-*.tar.gz -C unpacked --strip-components=1
dpkg-deb --extract "$build"/gpulap_*.deb debian
dpkg-deb --field "$build"/gpulap_*.deb Depends >out
has out 'libyajl2'
cp -r "$build" moved
succeeds run_make clean
[[ ! -e $build ]] || fail "make clean left the build"
(cd / && "$OLDPWD/moved/bin/gpulap" demo --headless --frames 2 --size 16x9) >out 2>err ||
    fail "the demo does not run from another folder"
has out 'primary rays'

mv release hidden
for prefix in installed unpacked debian/usr; do
    "$project/tests/install/use.sh" $prefix || fail "the copy in $prefix does not work"
done
mv hidden release

echo 'void wgpuOlder(void);' >release/include/webgpu/wgpu.h
refused 'wgpu-native 27' run_make WGPU_ROOT="$PWD/release"
