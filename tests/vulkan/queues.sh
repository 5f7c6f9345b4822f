#!/usr/bin/env bash
# Several queues, threads and devices, and work that waits for the host.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock
validate

# Work on two queues overlaps. The frame is as long as the longer, and each has its own track.
harmless 'open 3 [ queue:0 gated submit [ run:a,1000 ] queue:2 gated
    submit [ run:b,3000 ] open_gate wait_all ] close'
expect micros '{a: 3000, b: 9000}' frame_micros '[3000]' .frames.sum.p50_ns 4000000 \
    'spans(.cat == "compute") | group_by(.tid) | map(map(.name) | unique | length)' '[1, 1]'

# At the fence detail, a wait for a semaphore is no part of a submit's least time.
harmless 'open 3 [ gated submit [ run:a,1000 ] sleep_ms:20 open_gate wait ] close' --detail fence
expect '.frames.gpu.p50_low_ns // 0 | . < 20000000' true

# Nor do the least times of two queues add up.
harmless 'open 3 [ queue:0 submit [ run:a,10000 ] queue:2 submit [ run:b,10000 ] wait_all ] close' --detail fence
expect .complete true .frames.seen 3 '.frames.gpu.p50_high_ns | . == null or . >= 10000000' true

# The time that a submit waits for a semaphore is not its work's. The submit must not block.
for options in '' sync2 khr khr,sync2; do
    harmless "open:$options 2 [ queue:0 after_next:2 submit [ run:a,100 ] submit [ run:b,200 ] sleep_ms:5
        queue:2 signalling submit [ run:c,400 ] wait_all ] close"
    expect micros '{a: 200, b: 400, c: 800}' '.frames.busy | [.min_ns, .max_ns]' '[700000, 700000]'
done
harmless 'open gated 200 [ submit [ run:a,10 ] ] peek open_gate wait close' --frame-on wait
expect micros '{a: 2000}'
harmless 'open primary:p [ run:a,100 ] primary:q [ run:b,200 ]
    2 [ gated unfenced signalling batches submit:p,q sleep_ms:5 open_gate wait_signal ] close'
expect frame_micros '[300]'
harmless 'open 2 [ late gated submit [ run:a,100 ] sleep_ms:20 open_gate wait ] close'
expect micros '{a: 200}'

# Nor is the time that the queue stands at an event that of the work on either side.
do_not_validate # It wants the event set before the submit.
harmless 'open 2 [ submit [ run:a,100 await_event run:a,200 ] peek sleep_ms:20 set_event wait reset_event ] close'
expect micros '{a: 600}'
validate

# A queue that only copies can stamp, but cannot reset or copy queries.
harmless 'open 3 [ queue:4 submit [ copy:100 ] queue:0 submit [ run:a,10 ] wait_all ] print close'
expect micros '{copy: 300, a: 30}'
harmless 'open queue:4 primary:p [ copy:100 ] 3 [ queue:4 submit:p queue:0 submit [ run:a,10 ] wait_all ] close'
expect calls '{copy: 3, a: 3}' '[spans(.cat == "copy")[].args | .gpu_ns // empty] - [100000]' '[]'

# A queue without timestamps leaves a hole in the frame.
harmless 'open 3 [ queue:5 submit [ run:blind,100 ] queue:0 submit [ run:a,10 ] wait_all ] close'
expect micros '{blind: null, a: 30}' reasons '{blind: "no-timestamps"}' frame_count '[3, 0]'

harmless 'open primary:p [ run:a,100 ] 3 [ grouped signalling submit:p [ run:b,10 ] wait ] close'
expect micros '{a: 300, b: 30}'

# Another thread's wait may end a frame, so only rows can be counted.
for queues in 1 4; do
    harmless "open threads:4 [ next_queue:$queues 50 [ submit [ run:a,10 run:b,20 ] wait ] leave ] close" --every 1
    expect micros '{a: 2000, b: 4000}' calls '{a: 200, b: 200}'
done

harmless 'open device:1 open:1.0 3 [ device:0 submit [ run:a,10 ] wait device:1 submit [ run:b,20 ] wait ] close
    device:0 submit [ run:a,10 ] wait close open submit [ run:c,40 ] wait close'
expect '[.parts[].frames.timed] | sort' '[1, 3, 4]' micros '{a: 40, b: 60, c: 40}'

do_not_validate # The rig's resources are not protected.
for options in protected protected,sync2; do
    harmless "open:$options 3 [ submit [ run:a,100 ] wait ] close"
    expect calls '{a: 3}' micros '{a: null}' 'reasons | keys' '["a"]' frame_count '[3, 0]'
done
