#!/usr/bin/env bash
# A steady frame allocates nothing, and ever-new shaders and labels do not make the layer grow.
# shellcheck source=tests/vulkan/workloads/common.sh
source "$(dirname "$0")/common.sh"

on_mock

frame='write_sets continuation:s,once [ draw:sky,1 ]
    primary:p,once [ label:x [ gather:2 dispatch:a,1 run:b,1 ] copy render [ draw:sky,1 draw:sea,1 ]
        render:secondaries [ execute:s ] ]
    primary:q,once [ dispatch:a,9 ] primary:r,once [ run:b,1 ] submit:p,q,r wait'
for detail in spans dispatches; do
    record_steps "open descriptors:copy allocations [ 100 [ $frame ] ] allocations [ 100 [ $frame ] ]" \
        --every 1 --detail $detail
    expect frame_count '[200, 200]'
    [[ ${SANITIZE:-} ]] || [[ $(xargs <out) =~ ^allocations\ [1-9][0-9]*\ allocations\ 0$ ]] ||
        fail "a steady frame allocates"
done

# The first part fills the catalog, the names and the accounts.
frame='primary:p,once [ 200 [ novelty ] ] submit:p wait drop_novelties 200 [ buffer:0,new,16,0,0 drop_buffer:0 ]'
run "$gpulap" record --every 1 --no-source -- "$steps" \
    "open descriptors:write memory:0,4096 85 [ $frame ] heap 15 [ $frame ] heap"
exited 0
growth=$(awk '$1 == "heap" { growth = $2 - last; last = $2 } END { print growth }' out)
((growth < 15 * 200 * 8)) || fail "the heap grew by $growth bytes"
# Past those limits, work is still counted.
invocations=$(grep -o '"invocations":[0-9]*' gpulap.json | awk -F: '{ sum += $2 } END { print sum }')
((invocations == 100 * 200 * 32)) || fail "it counted $invocations invocations"
