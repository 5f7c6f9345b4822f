#!/usr/bin/env bash
# Large frames, and a long run that does not grow.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock

harmless 'open 2 [ submit [ 3000 [ run:a,1 render [ draw:sky,2 ] ] ] wait ] close'
expect micros '{a: 6000, render: 12000}' calls '{a: 6000, render: 6000}' frame_micros '[9000]'

harmless 'open 2 [ 3000 [ unfenced submit [ run:a,1 ] ] submit wait ] close' --frame-on wait
expect calls '{a: 6000}' '[spans(.cat == "compute")[].args.gpu_ns // empty] | unique' '[1000]'

# Past the limits, the frame has no time or the right one.
harmless 'open submit [ 30000 [ run:a,1 run:b,1 ] ] wait submit [ run:c,5 ] wait close'
expect micros.c 5 'frame_micros - [5, 60000]' '[]'

frame='queue_push:graph secondary:s [ label:x [ run:fresh,1 ] ] primary:p [ execute:s render [ draw:sky,1 ] ]
    queue:1 submit [ copy ] queue:0 signalling submit:p,kept [ run:a,1 ] wait_all free:s reset:p destroy_pipeline:fresh'
record_steps "open:one_queue primary:kept,shared [ run:b,1 ] 500 [ $frame ] heap 2000 [ $frame ] heap close" --every 1
expect frame_count '[2500, 2500]'
# The mock's objects are on the heap too. A sanitizer's heap reads as empty.
growth=$(awk '$1 == "heap" { growth = $2 - last; last = $2 } END { print growth }' out)
((growth < 2000 * 32)) || fail "the heap grew by $growth bytes"
