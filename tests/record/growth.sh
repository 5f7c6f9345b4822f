#!/usr/bin/env bash
# Nothing grows with the number of frames, though each makes and drops every kind of object.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

frame='write kernel:fresh push:group compute [ dispatch:0 ] pop release_kernel pass drop_encoder
    target render [ bundles:1 ] copy submit map on_done wait print'
measure='heap count_objects'
record_steps "open material 300 [ $frame ] $measure 1000 [ $frame ] $measure"
frames 1300 wait

growth() {
    awk -v name="$1" '$1 == name { growth = $2 - last; last = $2 } END { print growth }' out
}

(($(growth objects) == 0)) || fail "there are $(growth objects) more WebGPU objects"
# Less than one entry of the object table in each frame. A sanitizer's heap reads as empty.
(($(growth heap) < 1000 * 200)) || fail "the heap grew by $(growth heap) bytes"
