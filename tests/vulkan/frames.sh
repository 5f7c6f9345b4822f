#!/usr/bin/env bash
# Where frames end.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock
validate

round='submit [ run:a,100 ] submit [ run:b,200 ]'
signal='unfenced signalling submit'
for ending in wait poll poll_by_wait wait_all "$signal wait_signal" "$signal poll_signal" queue_idle device_idle; do
    harmless "open 5 [ $round $ending ] close"
    expect frame_count '[5, 5]' frame_micros '[300]' micros '{a: 500, b: 1000}' .frames.rule '"wait"'
done

# An empty submit's fence covers the work before it. Copies alone end nothing.
harmless 'open 5 [ submit [ copy:10 ] wait unfenced submit [ run:a,100 ] submit poll ] close'
expect frame_count '[5, 5]' frame_micros '[110]'

# A token of llama.cpp: the wait for an early fence leaves the newest work unfinished.
harmless 'open 5 [ unfenced submit [ copy:10 ] submit poll unfenced submit [ run:a,100 ] submit [ run:b,100 ]
    unfenced gated submit [ run:c,100 ] unfenced submit [ copy:10 ] submit wait:first open_gate poll ] close'
expect frame_count '[5, 5]' frame_micros '[320]'

# Nor does a poll or a wait that fails end one. A wait for either of two fences shows only one done.
harmless 'open 5 [ submit [ run:a,100 ] queue:1 gated submit [ run:b,100 ] peek
    queue:2 gated submit [ run:c,100 ] queue:0 wait_any sleep_ms:25 wait_any open_gate wait_all ] close'
expect frame_count '[5, 5]' micros '{a: 500, b: 500, c: 500}'

# libplacebo glances at its semaphore after each submit, and FFmpeg blocks on it once a round.
for glance in glance glance:by_wait; do
    pass="$signal [ run:a,100 ] sleep_ms:5 $glance"
    harmless "open wait_signal 5 [ 3 [ $pass ] wait_signal ] close"
    expect frame_count '[5, 5]' frame_micros '[300]'
done

# wgpu glances too, in a program that never blocks.
pass="$signal [ run:a,100 ] sleep_ms:5 glance"
harmless "open gated $signal [ copy:10 ] glance open_gate 5 [ 3 [ $pass ] poll_signal ] close"
expect frame_count '[5, 5]'

# A program that blocks only as it starts has frames once it polls in earnest.
harmless "open wait_signal gated $signal [ run:a,100 ] 3 [ glance ] open_gate poll_signal
    4 [ 2 [ $signal [ run:a,100 ] ] poll_signal ] close"
expect frame_count '[5, 5]' .frames.rule '"wait"'

# With two rounds in flight, no wait is for the newest work. Each round is still a frame.
for ending in wait poll; do
    harmless "open $round 10 [ $round $ending:first $ending:first ] wait close"
    expect '.frames.seen | 10 <= . and . <= 11' true micros '{a: 1100, b: 2200}' .frames.gpu.p50_ns 300000
done

harmless 'open 10 [ submit [ run:a,100 ] ] device_idle close' --frame-on submit
expect frame_count '[10, 10]' .frames.rule '"submit"'
harmless 'open 10 [ submit [ run:a,100 ] ]'
expect frame_count '[10, 10]' .frames.rule '"submit"'

do_not_validate
harmless "open:present swapchain 5 [ $round wait $round present ] device_idle close"
expect frame_count '[5, 5]' frame_micros '[600]' .frames.rule '"present"'
harmless "open:present swapchain 5 [ $round queue:1 present queue:0 ] device_idle close"
expect frame_count '[5, 5]' frame_micros '[300]'
harmless "open:present swapchain 5 [ $round wait $round wait present ] close" --frame-on wait
expect frame_count '[10, 10]' .frames.rule '"wait"'
harmless "open 5 [ $round wait ] close" --frame-on present
expect frame_count '[1, 1]' .frames.rule '"exit"'
harmless "open 5 [ $round submit [ copy ] poll ] close" --frame-on readback
expect frame_count '[5, 5]'
