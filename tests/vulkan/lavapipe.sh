#!/usr/bin/env bash
# On a real driver, under the validation layer: the same results, and no message.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

validate

# The validation layer is below gpulap's, so it sees what that adds.
VK_LOADER_DEBUG=layer run "$gpulap" record -- "$steps" 'open close'
sed -n '/vkCreateDevice layer callstack/,/<Device>/p' err | grep -Eo 'VK_LAYER_(GPULAP|KHRONOS)' | uniq >order
[[ $(<order) == $'VK_LAYER_GPULAP\nVK_LAYER_KHRONOS' ]] || fail "the layers are in this order: $(<order)"

# The validation layer does speak up.
run "$steps" 'open submit [ dispatch:a 15 [ skip_slot ] fill ] wait close'
has out 'SYNC-HAZARD'

# all_timed CALLS FRAMES
all_timed() {
    expect calls "$1" reasons '{}' frame_count "[$2, $2]"
}

work='label:x [ run:a,4 run:b,4 ] copy:4 render [ draw:sky,3 ] read_target'
for options in '' 1.0 chain12,pass2 khr,sync2,dynamic,multiview; do
    harmless "open:$options primary:p [ $work ] 3 [ submit:p [ run:c ] poll print ] close"
    all_timed '{x: 3, "x/a": 3, "x/b": 3, copy: 6, render: 3, c: 3}' 3
done
for detail in dispatches laps frame fence; do
    harmless "open:multiview 3 [ submit [ $work ] wait print ] close" --detail $detail
    expect .frames.seen 3 .detail "\"$detail\""
done

harmless 'open:dynamic secondary:s,shared [ run:a ] continuation:c,shared [ draw:sky ]
    primary:p,shared [ execute:s render:secondaries [ execute:c ] ] primary:q [ run:b render:suspend [ draw:sky,2 ] ]
    2 [ submit:p,q [ render:resume [ draw:sky,4 ] read_target ] wait print ] close'
all_timed '{a: 2, b: 2, render: 4, copy: 2}' 2

# Reading a query idles this device, which would hang behind a wait whose signal is yet to come.
harmless 'open primary:p,shared [ run:a ] 3 [ submit:p gated submit:p wait:first
    submit:p peek open_gate wait print ] close'
expect calls '{a: 9}' reasons '{}'
harmless 'open submit [ run:a ] wait gated submit [ run:a ] sleep_ms:20 submit [ run:a ] open_gate wait close'
expect calls '{a: 3}' reasons '{}'

for detail in spans dispatches; do
    harmless 'open 2 [ submit [ reset_queries statistics [ run:a occlusion [ render [ draw:sky,3 ] ] ] ] wait print_counts ] close' --detail $detail
    has out '^samples 768$'
    expect frame_count '[2, 2]'
done

harmless 'open threads:3 [ 10 [ submit [ run:a ] wait ] leave ] print close'
expect calls '{a: 30}' reasons '{}'

do_not_validate
harmless 'open submit [ run:a await_event run:b ] peek set_event wait print close'
all_timed '{a: 1, b: 1}' 1
unchanged -- "$steps" 'open submit [ run:a ] wait submit [ run:a,50 ] exit:3'
all_timed '{a: 2}' 2

# In a typical round, each row agrees with the program's own stamps around it.
record_steps 'open 8 [ submit [ reset_queries stamp:0 run:one,100 stamp:1 run:two,200 stamp:2 run:four,400 stamp:3 ]
    wait print_ticks:4 ] close'
own=$(sed -n 's/^ticks //p' out | jq -s -c .)
# shellcheck disable=SC2016
expect "[spans(.cat == \"compute\")[].args.gpu_ns] | [., $own] | transpose | map(.[0] / .[1])"' as $ratios
    | [range(3) as $row | [$ratios[range($row; 24; 3)]] | sort | .[4] | 0.5 < . and . < 1.5]' '[true, true, true]'
