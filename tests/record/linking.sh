#!/usr/bin/env bash
# The link-time way in.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

script='open describe 4 [ pass submit wait ] copy submit map wait print pass submit'
"$steps" "$script" >expected

is_captured() {
    for preload in '' --unset=LD_PRELOAD; do
        unchanged -- env $preload "$1" "$script"
        diff expected out
        frames 5 wait
        holds 'passes == {advance: 5}'
    done
    record -- env --unset=LD_PRELOAD "$1" "$script threads:1 [ exit ]"
    frames 5 wait
}

is_captured "$programs/steps_with_capture"
record -- "$programs/steps_with_capture" 'open:stamps profile [ 3 [ profiled_frame:own wait ] ]'
frames 3 call

ln -s "$build/lib/libwgpu_native.so" engine.so
export STAND_IN_ENGINE=$PWD/engine.so

# link OUTPUT [OPTION]...
link() {
    "$CC" ${SANITIZE:+"-fsanitize=$SANITIZE"} -o "$1" \
        -Wl,--whole-archive "$programs/libsteps_archive.a" -Wl,--no-whole-archive \
        "${@:2}" "$programs/libstand_in.a" -lm -ldl -pthread
}

link static
unchanged -- ./static "$script"
frames 5 wait
holds 'passes == {advance: 5}'
run "$gpulap" record --api webgpu -- ./static "$script"
exited 0
has err 'nothing was captured: .*static has WebGPU linked statically.*link-time capture'

link captured "$build/lib/libgpulap-capture.a" "@$build/lib/gpulap-capture.options"
is_captured ./captured
