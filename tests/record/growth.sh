#!/usr/bin/env bash
# Nothing grows with the number of frames, though each makes and drops every kind of object.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

frame='write kernel:fresh push:group compute [ dispatch:0 ] pop release_kernel pass drop_encoder
    target render [ bundles:1 ] copy submit map on_done wait print'
measure='heap count_objects'
record_steps "open material 300 [ $frame ] $measure 1000 [ $frame ] heap 1000 [ $frame ] $measure"
frames 2300 wait

# The least between two readings. Lavapipe takes 260 kB more, once, when it first falls behind.
growth() {
    awk -v name="$1" '$1 == name { if (readings++) print $2 - last; last = $2 }' out | sort -n | sed -n 1p
}

(($(growth objects) == 0)) || fail "there are $(growth objects) more WebGPU objects"
# Less than one entry of the object table in each frame. A sanitizer's heap reads as empty.
(($(growth heap) < 1000 * 200)) || fail "the heap grew by $(growth heap) bytes"

# A steady frame allocates nothing, even if it makes and drops objects. Without reference frames,
# all frames are alike.
frame='compute [ sized_dispatches ] scene buffer:,16 bind_buffer drop_group drop_buffer texture view
    drop_view drop_texture submit wait'
record --every 1 -- "$programs/steps_with_capture" \
    "open 100 [ $frame ] count_allocations 100 [ $frame ] count_allocations"
frames 200 wait
has out '^allocations [1-9]'
(($(growth allocations) == 0)) || fail "100 frames allocated $(growth allocations) times"

# Ever-new labels and shaders cost nothing more once their tables are full.
novelties() {
    echo "$1 [ 200 [ novel_group ] 20 [ novel_buffer ] $2 [ novel_shader ] pass submit wait ] heap"
}
record_steps "open $(novelties 100 660) $(novelties 50 100)"
holds '.frames.seen == 150 and .memory.bytes == 4
    and any(.memory.labels[]; .label == "(other labels)")'
(($(growth heap) < 50 * 1000)) || fail "the heap grew by $(growth heap) bytes"
