#!/usr/bin/env bash
# Labels become groups, wherever they open and close.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock
validate

harmless 'open 2 [ submit [ label:outer [ run:a,10 label:inner [ run:a,20 copy:5 ] ] run:a,40 ] wait ] close'
expect micros '{outer: 70, "outer/a": 20, "outer/inner": 50, "outer/inner/a": 40, "outer/inner/copy": 10, a: 80}' \
    'calls | [.outer, ."outer/inner"]' '[2, 2]'

# As wgpu has them: in buffers of their own.
harmless 'open primary:opens [ push:group ] primary:a [ run:a,10 ] primary:b [ run:b,20 ] primary:closes [ pop ]
    2 [ submit:opens,a,b,closes [ run:c,40 ] wait ] close'
expect micros '{group: 60, "group/a": 20, "group/b": 40, c: 80}' calls.group 2

# One buffer falls under whichever label is open when it is submitted.
harmless 'open primary:p [ run:a,10 ] submit [ push:x ] submit:p wait submit [ pop push:y ] submit:p wait
    submit [ pop ] submit:p wait close'
expect micros '{x: 10, "x/a": 10, y: 10, "y/a": 10, a: 10}'

harmless 'open 2 [ submit [ push:long run:a,10 ] submit [ run:b,20 pop run:c,40 ] wait ] close'
expect 'micros | del(.long)' '{"long/a": 20, "long/b": 40, c: 80}' frame_micros '[70]' \
    'micros.long >= 60' true

harmless 'open 2 [ queue_push:graph submit [ label:x [ run:a,10 ] ] queue_pop submit [ run:b,20 ] wait ] close'
expect micros '{graph: 20, "graph/x": 20, "graph/x/a": 20, b: 40}'

# Each queue has its own labels.
harmless 'open submit [ push:x run:a,10 ] queue:1 submit [ run:b,20 ] queue:0 submit [ pop ] wait_all close'
expect micros '{x: 10, "x/a": 10, b: 20}'

# As llama.cpp has them: one is opened for each round, and none is closed.
harmless 'open 300 [ queue_push:graph submit [ run:a,10 ] wait ] close' --every 1
expect frame_count '[300, 300]' '[rows[] | select(.kind == "compute") | [.calls, .gpu.total_ns]]' '[[300, 3000000]]'
harmless 'open 300 [ submit [ push:more run:a,10 ] wait ] close' --every 1
expect frame_count '[300, 300]' '[rows[] | select(.kind == "compute").gpu.total_ns] | add' 3000000

# A recent one labels each node too. Its kernels keep one row each, unless the user asked for labels.
nodes='open:ggml queue_push:graph submit [ label:x [ run:a,10 ] label:y [ run:a,20 ] ] queue_pop wait close'
harmless "$nodes"
expect micros '{graph: 30, "graph/a": 30}'
GGML_VK_DEBUG_MARKERS=1 harmless "$nodes"
expect 'micros | [."graph/x/a", ."graph/y/a"]' '[10, 20]'

harmless 'open secondary:s [ label:inner [ run:a,10 ] ] submit [ label:outer [ execute:s ] ] wait close'
expect micros '{outer: 10, "outer/inner": 10, "outer/inner/a": 10}'

# A label can open outside a pass and close inside it, or the other way.
harmless 'open submit [ push:x run:a,10 render [ pop draw:sky,20 push:y ] run:b,40 pop run:c,80 ] wait close'
expect 'micros | [."x/a", ."y/b", .c]' '[10, 40, 80]' frame_micros '[150]'

# Programs do close labels that they never opened.
do_not_validate
harmless 'open 2 [ queue_pop submit [ pop pop run:a,10 label:x [ run:b,20 ] pop ] wait ] close'
expect micros '{a: 20, x: 40, "x/b": 40}'
harmless 'open submit [ 1000 [ push:deep ] run:a,10 1000 [ pop ] run:b,20 ] wait close'
expect micros.b 20 frame_micros '[30]'
