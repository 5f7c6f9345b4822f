#!/usr/bin/env bash
# A Python program that opens WebGPU by path is recorded, with the library that it chose.
app=$(realpath "$(dirname "$0")/programs/by_path.py")
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# Python frees little at its end.
export ASAN_OPTIONS=detect_leaks=0
unset WGPU_LIB_PATH

python3 -m venv --without-pip environment
mkdir 'own library'
cp "$build/lib/libwgpu_native.so" environment/lib
cp "$build/lib/libwgpu_native.so" 'own library'
own="$PWD/own library/libwgpu_native.so"
python=environment/bin/python

# recorded_with LIBRARY
recorded_with() {
    exited 0
    [[ $(head -n 1 out) == "$1" ]] || fail "the library was not $1 alone"
    has out 'made-up function: False'
    frames 5 submit
    holds 'passes == {stir: 5} and (cpu | has("blocking wait") | not)'
}

unchanged -- $python "$app"
recorded_with "$PWD/environment/lib/libwgpu_native.so"
record -- bash -c "source environment/bin/activate && cd / && python '$app'"
recorded_with "$PWD/environment/lib/libwgpu_native.so"
WGPU_LIB_PATH=$own record -- $python "$app"
recorded_with "$own"
record -- env WGPU_LIB_PATH="$own" $python "$app"
recorded_with "$own"

record -- $python -c "import ctypes, runpy
runpy.run_path('$app', run_name='__main__')
ctypes.CDLL('$own').wgpuAdapterRequestDevice"
has err 'a second WebGPU, .*own library'
holds '(.complete | not) and .frames.timed == 5'

record --drop-in "$own" -- $python "$app"
recorded_with "$own"
# A sanitizer's runtime cannot be opened late.
if [[ -z $SANITIZE ]]; then
    record --drop-in 'own library/libwgpu_native.so' -- env --unset=LD_PRELOAD $python "$app"
    recorded_with "$own"
fi
run "$gpulap" record --drop-in missing.so -- touch ran
exited 1
has err 'cannot find missing.so'
[[ ! -e ran && -z $(ls -A "$TMPDIR") ]] || fail "it went on without the library"

# The flush at exit waits for work whose callback would run on the polling thread, with no
# interpreter left; or that thread never comes back from its callback.
for ending in running hung; do
    unchanged -- $python "$app" $ending
    exited 0
    holds '.complete and .frames.seen == 6 and .frames.timed >= 5'
done
