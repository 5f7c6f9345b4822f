#!/usr/bin/env bash
# A program's buffers and images, by label, and the objects that it makes.
# shellcheck source=tests/vulkan/workloads/common.sh
source "$(dirname "$0")/common.sh"

frame='submit [ run:a,1 ] wait'
rig=$((131072 + 16 * 16 * 2 * 4)) # Its buffer and its target, which have no labels.

# An image is its texels, whatever the driver pads it to. The layer's own buffers do not count.
validate
harmless "open memory:0,1048576 buffer:0,vertices,1000,0,0 buffer:1,vertices,500,0,4096 buffer:2,unbound,9999
    image:0,sky,16,3,0,65536 $frame drop_buffer:0 $frame"
sky=$(((256 + 64 + 16) * 8))
expect 'held(.bytes) | del(.[""])' "{vertices: 500, sky: $sky}" \
    '.memory | [.peak_bytes, .bytes]' "[$rig + 1500 + $sky, $rig + 500 + $sky]"

on_mock
do_not_validate

# Bytes that several share count once, and none count once their memory is freed.
harmless "open memory:0,4096 buffer:0,low,1000,0,0 buffer:1,high,1000,0,600 buffer:2,inner,100,0,700 $frame $frame"
expect 'held(.bytes) | del(.[""])' '{low: 1000, high: 600}' .memory.peak_bytes "$rig + 1600"
harmless "open memory:0,4096 buffer:0,low,1000,0,0 buffer:1,high,1000,0,600 $frame drop_buffer:0 $frame"
expect 'held(.bytes) | del(.[""])' '{high: 1000}' .memory.peak_bytes "$rig + 1600"
harmless "open memory:0,4096 buffer:0,low,1000,0,0 $frame free_memory:0 $frame drop_buffer:0 $frame"
expect .memory.bytes "$rig"

# A leak is found and gated, and objects made anew are counted.
leak='memory:0,1048576 buffer:0,particles,1048576,0,0'
harmless "open descriptors:write 40 [ $leak write_sets $frame drop_buffer:0 free_memory:0 ]"
expect created '{buffers: 1, bind_groups: 3}' .memory.peak_bytes "$rig + 1048576"
mv gpulap.json sound.json
harmless "open descriptors:write 40 [ $leak write_sets $frame ]"
expect 'held(.bytes).particles' '40 * 1048576'
run "$gpulap" compare --fail-on-more memory sound.json gpulap.json
exited 3
