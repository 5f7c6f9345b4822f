#!/usr/bin/env bash
# What makes a row, and its exact time.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock
validate

harmless 'open 3 [ submit [ run:a,100 run:b,200 copy:50 render [ draw:sky,300 draw:sea,100 ] ] wait ] close'
expect micros '{a: 300, b: 600, copy: 150, render: 1200}' frame_micros '[750]' \
    calls '{a: 3, b: 3, copy: 3, render: 3}' 'rows | map(.kind)' '["compute", "compute", "copy", "render"]' \
    'counters | [.dispatches, .draws]' '[6, 6]' 'activity("pipeline")' 4 'activity("stall")' 3 \
    '[.complete, .source, .detail, .device.name]' '[true, "timestamps", "spans", "Mock GPU"]'

# A run goes on through barriers and through binding its pipeline again.
harmless 'open submit [ run:a,10 run:a,20 rebind run_base:a,30 run_indirect:a,40 run:b,5 run:a,7
    copy:1 copy:2 fill update copy:3 run:a,9 ] wait print close'
expect micros '{a: 116, b: 5, copy: 6}' calls '{a: 3, b: 1, copy: 1}' counters.dispatches 7

# The program's own stamps would show a barrier that was added.
stamped() {
    harmless "open submit [ reset_queries stamp:0 $1 stamp:1 ] wait print_ticks:2 close" "${@:2}"
}

stamped 'dispatch:a,100 dispatch:a,300 dispatch:a,200 barrier run:b,50'
expect micros '{a: 300, b: 50}' frame_micros '[350]'

for detail in spans dispatches laps; do
    stamped 'run:first,10 dispatch:a,100 dispatch:b,300 dispatch:c,200 barrier run:last,20' --detail $detail
    has out '^ticks 330000$'
    expect frame_micros '[330]' 'micros | [.first, .last]' '[10, 20]' \
        '[rows[] | select(.path | test("/[abc]")).gpu]' '[null, null, null]' \
        '[reasons[]] | unique' '["concurrent"]'
done

# Work can overlap across buffers too, and a copy can overlap a dispatch.
harmless 'open primary:p [ reset_queries stamp:0 dispatch:a,300 ]
    submit:p [ skip_slot dispatch:b,100 barrier stamp:1 ]
    wait print_ticks:2 close'
expect frame_micros '[300]' 'micros.b | . == null or . == 100' true
stamped 'dispatch:a,300 copy:100 run:b,10'
expect frame_micros '[310]' 'micros.copy | . == null or . == 100' true micros.b 10

# Nor does the end of a submit part its work from the next one's.
MOCK=pipelined
for micros in 100 4000; do
    harmless "open gated unfenced submit [ dispatch:a,3000 ]
        submit [ skip_slot run:b,$micros ] open_gate wait close"
    expect micros.b null '.frames.gpu.total_ns / 1000' "[3000, $micros] | max"
done
MOCK=

# Buffers and submits with no work make no row.
harmless 'open primary:empty [ barrier ] 2 [ submit submit:empty submit [ run:a,10 ] wait ] close'
expect micros '{a: 20}' frame_count '[2, 2]'

# A pipeline can go once its work is done, and another can get its handle.
harmless 'open 3 [ submit [ run:a,10 ] wait destroy_pipeline:a submit [ run:b,20 ] wait destroy_pipeline:b ] close'
expect micros '{a: 30, b: 60}'

do_not_validate
harmless 'open:rays,mesh 2 [ submit [ trace:rays,100 run:a,10 render [ draw_mesh:grass,200 ] ] wait ] close'
expect micros '{rays: 200, a: 20, render: 400}' counters.draws 2
