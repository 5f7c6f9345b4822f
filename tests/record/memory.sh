#!/usr/bin/env bash
# The bytes that a program's buffers and textures hold. Each script starts with 4, without a label.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

end='pass submit wait'

# left OBJECT: the labels that hold any bytes at the end.
left() {
    holds "([.memory.labels[] | select(.bytes > 0 and .label != \"\") | {(.label): .bytes}] | add) == $1
        and .memory.bytes == 4 + ([$1 | .[]?] | add)"
}

record_steps "open buffer:kept,100 texture:sky buffer:released,2000 drop_buffer
    buffer:destroyed,400 destroy_buffer destroy_buffer drop_buffer texture:gone destroy_texture $end"
left '{kept: 100, sky: 1008}'
holds '.memory | .peak_bytes == 4 + 100 + 1008 + 2000 and .dropped_bytes == 0'

held='buffer:bound,16 bind_buffer drop_buffer buffer:bundled,32 bundle_buffer drop_buffer
    texture:viewed view drop_texture'
record_steps "open $held $end"
left '{bound: 16, bundled: 32, viewed: 1008}'
record_steps "open $held $end drop_group drop_bundle drop_view $end"
left null

# Dawn gives one view twice, which must outlast one release.
record_steps "open texture:viewed view view drop_view drop_texture $end"
left '{viewed: 1008}'

# Frames that are not timed count too.
record_steps "open 40 [ buffer:leak,1000 bind_buffer drop_group texture drop_texture $end ]" --every 8
left '{leak: 40000}'
holds '.memory.created_per_frame | .buffers == 1 and .textures == 1 and .bind_groups == 1
    and .pipelines == 0 and .other_objects == 0'

# One that is refused holds nothing. A scope does not say which that was, so no figure is given.
record -- "$steps" "open buffer:refused,1000000000000000 $end"
has out '^error'
left null
record_steps "open error_scope [ buffer:refused,1000000000000000 ] $end"
holds '.memory == null'

# wgpu-native cannot set a label later.
if on_dawn; then
    record_steps "open buffer:,8 texture $end relabel:late $end"
    holds '[.memory.labels[] | select(.label == "late").bytes] == [1008, 8]'
fi

# The library's own buffers are not the program's either.
record -- "$programs/steps_with_library${STEPS:+_on_dawn}" \
    'open:stamps buffer:early,64 profile [ 3 [ buffer:late,8 profiled_frame wait ] ]'
left '{early: 64, late: 24}'
