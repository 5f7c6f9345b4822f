#!/usr/bin/env bash
# Command buffers that are used again, at once, or inside others.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock
validate

work='run:a,100 render [ draw:sky,200 ]'

harmless "open primary:p [ $work ] 5 [ submit:p wait ] close"
expect micros '{a: 500, render: 1000}' frame_count '[5, 5]'

# Each execution has a time of its own, not that of the first.
harmless 'open primary:p [ run_indirect:a,10 ] submit:p wait primary:q [ run_indirect:a,1000 ]
    submit:p wait close' --every 1
expect frame_micros '[10, 1000]'

for again in '' reset:p reset_pool free:p leave; do
    harmless "open 3 [ primary:p,once [ $work ] submit:p wait $again primary:p [ run:b,10 ]
        submit:p wait $again ] close"
    expect micros '{a: 300, render: 600, b: 30}'
done

# Recorded, and never submitted.
harmless "open 2000 [ primary:p [ $work ] ] 2000 [ primary:q [ $work ] free:q ] submit:p wait close"
expect micros '{a: 100, render: 200}' counters.dispatches 1

# Pending several times over: in one batch, in several, and in several submits.
shared="primary:p,shared [ $work ]"
for submits in 'submit:p,p,p' 'batches submit:p,p,p' 'gated submit:p submit:p submit:p open_gate'; do
    harmless "open:one_queue $shared 2 [ $submits wait ] close"
    expect calls '{a: 6, render: 6}' micros '{a: 600, render: 1200}' frame_micros '[900]'
done

# Where two queues could run it at once, it can hold no stamps. Its submit is timed as a whole.
harmless "open primary:p,shared [ run:a,3000 run:b,1000 ] 3 [ queue:0 gated submit:p queue:1 gated
    submit [ run:c,500 ] submit:p
    open_gate wait_all ] close"
expect micros '{encoder: 24000, "encoder/a": null, "encoder/b": null, c: 1500}' frame_micros '[4500]'

harmless 'open secondary:s [ run:a,100 copy:10 ] secondary:t [ run:b,200 ]
    3 [ submit [ run:c,5 execute:s,t run:c,5 ] wait ] close'
expect micros '{a: 300, copy: 30, b: 600, c: 30}' frame_micros '[320]' counters.dispatches 12

harmless 'open secondary:s,shared [ run:a,100 ] primary:p [ execute:s run:b,10 ]
    2 [ gated submit:p [ execute:s ] submit [ execute:s ] open_gate wait ] close'
expect frame_micros '[310]' micros '{a: 600, b: 20}'
harmless 'open secondary:s,shared [ run:a,100 ] 2 [ submit [ execute:s,s run:b,10 execute:s ] wait ] close'
expect frame_micros '[310]' calls '{a: 6, b: 2}' micros '{a: 600, b: 20}' counters.dispatches 8
harmless 'open secondary:s,shared [ label:x [ run:a,100 ] run:b,10 ] submit [ execute:s,s run:c,1 ] wait close'
expect 'micros | [."a + b", .c]' '[220, 1]' frame_micros '[221]'

harmless 'open secondary:s,shared [ dispatch:a,100 ] submit [ execute:s skip_slot run:b,300 ] wait close'
expect 'micros | [."a + b", .a, .b]' '[300, null, null]'
harmless 'open secondary:s,shared [ run:a,100 ] submit [ skip_slot dispatch:b,300 execute:s ] wait close'
expect 'micros | [."a + b", .a, .b]' '[300, null, null]'

for after in free:s reset:s reset_pool; do
    harmless "open 3 [ secondary:s,once [ run:a,100 ] submit [ execute:s ] wait $after ] close"
    expect micros '{a: 300}'
done

for options in '' pass2 dynamic dynamic,multiview multiview; do
    harmless "open:$options continuation:s,shared [ draw:sky,100 ] continuation:t [ label:x [ draw:sea,50 ] ]
        2 [ submit [ render:secondaries [ execute:s,t,s ] render [ draw:sky,7 ] ] wait ] close"
    expect 'micros | add' 514 frame_micros '[257]' counters.draws 8
done

# A pass in parts is one pass, with nothing between them.
for options in dynamic khr,dynamic,multiview; do
    harmless "open:$options primary:p [ run:a,10 render:suspend [ draw:sky,100 ] ]
        primary:q [ render:resume,suspend [ draw:sky,200 ] ] primary:r [ render:resume [ draw:sky,400 ] run:b,20 ]
        2 [ submit:p,q,r wait ] close"
    expect micros '{a: 20, render: 1400, b: 40}' calls.render 2 frame_micros '[730]'
done
harmless 'open:dynamic submit [ render:suspend [ draw:sky,100 ] render:resume [ draw:sky,200 ] ] wait close'
expect micros '{render: 300}' calls.render 1
for usages in 's t' 's,shared t' 's t,shared' 's,shared t,shared'; do
    harmless "open:dynamic secondary:${usages% *} [ render:suspend [ draw:sky,100 ] ]
        secondary:${usages#* } [ render:resume [ draw:sky,200 ] ] 2 [ submit [ execute:s,t run:a,10 ] wait ] close"
    expect 'rows | map(select(.parent == null).gpu.total_ns)' '[600000, 20000]' frame_micros '[310]'
done
harmless 'open:dynamic,one_queue primary:p,shared [ render:suspend [ draw:sky,100 ] ]
    primary:q,shared [ render:resume [ draw:sky,200 ] ]
    2 [ submit:p,q,p,q wait ] close'
expect frame_micros '[600]' calls.render 4
