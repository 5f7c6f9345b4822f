#!/usr/bin/env bash
# Each detail, and the options that choose frames.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock
validate

frame='submit [ run:a,100 run:a,200 run:b,400 render [ draw:sky,10 draw:sea,20 ] copy:5 ] wait'
script="open 24 [ $frame ] print close"

harmless "$script" --detail laps
expect micros '{a: 7200, b: 9600, render: 720, copy: 120}' frame_micros '[735]' .detail '"laps"'
harmless "$script" --detail frame
expect frame_micros '[735]' frame_count '[24, 24]' '[reasons[]]' '[range(4) | "detail"]'
harmless "$script" --detail dispatches
expect '[rows[] | select(.kind == "dispatches").gpu.p50_ns]' '[100000, 200000, 400000]' \
    '[rows[] | select(.kind == "draws").gpu.p50_ns]' '[10000, 20000]' frame_micros '[735]'
harmless "$script" --detail fence
expect .detail '"fence"' .frames.seen 24 '.frames.gpu.p50_high_ns | . == null or . >= 735000' true

# Stamps inside a pass take a query for each view, and cannot stand among secondary buffers.
for options in multiview dynamic,multiview dynamic; do
    harmless "open:$options continuation:s,shared [ draw:sky,10 draw:sea,20 ]
        8 [ submit [ render [ draw:sky,100 draw:sea,200 ] render:secondaries [ execute:s,s ] ] wait ] close" --detail dispatches
    expect frame_micros '[360]' '[spans(.cat == "draws")[].args.gpu_ns // empty | . / 1000] - [10, 20, 100, 200]' '[]'
done
for detail in dispatches laps frame; do
    harmless 'open:dynamic primary:p [ run:a,10 render:suspend [ draw:sky,100 ] ] secondary:s [ run:c,40 ]
        8 [ submit:p [ render:resume [ draw:sky,200 ] execute:s run:b,20 ] wait ] close' --detail $detail
    expect frame_micros '[370]'
done

# A buffer that was recorded once, in a frame that was not timed, still serves those that are.
numbers='[spans(.cat == "frame")[].args | select(.gpu_ns).frame]'
for script in "$script" 'open primary:p [ run:a,735 ] 24 [ submit:p wait ] close'; do
    harmless "$script" --skip 20
    expect "$numbers" '[20, 21, 22, 23]' frame_micros '[735]'
    harmless "$script" --skip 1 --frames 2
    expect "$numbers" '[1, 2]' .complete true
    harmless "$script" --every 4
    expect "$numbers | map(. / 4 | floor)" '[range(6)]' frame_micros '[735]'
    harmless "$script" --overhead 1%
    expect '.frames | .seen == 24 and .timed > 0' true frame_micros '[735]' .sampling.overhead_budget 0.01
done

# It has its stamps in every frame, and the estimate counts them all.
harmless 'open primary:p [ 100 [ run:a,5 run:b,5 ] ] 40 [ submit:p wait ] close' --overhead 1%
expect '.sampling.overhead_estimate_low * .frames.cpu.total_ns > 30 * 200 * 200' true

# A buffer lasts even if the earlier ones of its pool each served one submit.
harmless 'open 40 [ primary:p [ run:load,10 ] submit:p wait ] primary:p [ run:a,100 ] 9 [
    submit:p wait ] close' --skip 45
expect micros '{a: 400}'

harmless "open 3 [ $frame ] sleep_ms:400 20 [ $frame ] close" --skip 1 --duration 300ms
expect '.complete and .frames.seen <= 3' true

# Labels that open in frames that are not timed still hold.
harmless 'open submit [ push:x run:a,10 ] wait 3 [ submit [ run:a,10 ] wait ] close' --skip 2
expect micros '{x: 20, "x/a": 20}'

# Many short passes bring reference frames, by which the stamps' cost is taken out.
MOCK=slow_stamps
harmless 'open 200 [ submit [ 20 [ run:a,5 run:b,5 ] ] wait ] close'
expect '.frames.gpu.p50_ns | 200000 <= . and . <= 202000' true '.frames.stamped.p50_ns > 240000' true \
    'calls | [.a, .b]' '[4000, 4000]' frame_count '[200, 200]'
MOCK=

"$gpulap" record --live -- "$steps" 'open until:stop [ submit [ run:shown,100 ] wait sleep_ms:10 ] close' >out 2>err &
eventually grep -Ezq 'Live: .*shown +compute' err
touch stop
wait $!
read_recording

rm stop
run "$gpulap" bench --frames 20 "${steps@Q} 'open until:stop [ $frame ]'"
exited 0
has out '^b '
