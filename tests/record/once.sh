#!/usr/bin/env bash
# Of the hooks, the library and the layer, one times each device.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/counting.sh"

# one_part [OPTION]... -- COMMAND...: it has as many stamps as $expected.
one_part() {
    record "$@"
    exited 0
    holds '.complete and (.parts | length) == 1'
    [[ $(stamps) == "$expected" ]] || fail "$(stamps) stamps, not $expected"
}

script='adapter open 5 [ pass:blur submit wait ] release open release'
record --api webgpu -- "$steps" "$script"
expected=$(stamps)
((expected >= 10)) || fail "the stamps were not counted"
one_part -- "$steps" "$script"
holds 'passes == {blur: 5}'
on_dawn || one_part -- env --unset=LD_PRELOAD "$programs/steps_with_capture" "$script"

# The library, with or without hooks that see its device.
library=$programs/steps_with_library
! on_dawn || library+=_on_dawn

# Each of the library's stamps has a reset command, and the layer's have none. WebGPU's own first
# copies come before the library does, and so the layer may stamp those.
for api in '' --api=vulkan; do
    record $api -- "$library" 'open:stamps profile [ 2 [ profiled_frame:own wait ] ] release'
    expected=$(($(stamps) - $(resets)))
    record $api -- "$library" 'open:stamps profile [ 9 [ profiled_frame:own wait ] ] release'
    (($(stamps) - $(resets) == expected)) || fail "the layer stamped the library's frames"
    holds '.complete and (.parts | length) == 1 and .frames.seen == 9 and passes == {own: 9}'
done

# What the layer timed before the library came stays, and is whole.
record --api vulkan -- "$library" 'open:stamps 2 [ pass submit wait ]
    profile [ 5 [ profiled_frame:own wait ] ] release'
holds '.complete and [.parts[].frames.seen] == [2, 5]'

run "$gpulap" record --api vulkan -- "$library" 'open:stamps other_release pass submit wait'
expected=$(stamps)
run "$gpulap" record --api vulkan -- "$library" 'open:stamps other_release 5 [ pass submit wait ]'
has err 'another release of the gpulap library'
[[ $(stamps) == "$expected" ]] || fail "the layer stamped a device that another release times"

! on_dawn || exit 0

# A Vulkan device of the program's own is a part too, whichever comes first.
webgpu=("$programs/libsteps_plugin.so" 'open 3 [ pass:blur submit wait ]')
vulkan=("$programs/libvulkan_steps_plugin.so" 'open 4 [ submit [ run:own ] wait ]')
both_recorded() {
    record -- "$programs/host" keep "$@"
    exited 0
    holds '.complete and ([.parts[].frames.timed] | sort) == [3, 4] and passes == {blur: 3, own: 4}'
}
both_recorded "${webgpu[@]}" "${vulkan[@]}"
both_recorded "${vulkan[@]}" "${webgpu[@]}"

# A WebGPU of an unknown version falls to the layer, and is no loss.
record -- "$programs/host" keep "$programs/libnext_version.so" "${webgpu[1]}"
exited 0
frames 3 wait
has err 'version 99.0.0, whose ABI is unknown.* timed through Vulkan instead'
