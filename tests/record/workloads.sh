#!/usr/bin/env bash
# What each pass ran, against sums that were worked out by hand from programs/workloads.c.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# ran NAME OBJECT: the row's work has these members.
ran() {
    holds "[.scopes[] | select(.name == \"$1\").work] | length == 1 and .[0] + $2 == .[0]"
}

whole_passes() {
    ran kernels '{dispatches: 2, workgroups: (8 + 3), invocations: (8 * 64 + 3 * 8), draws: 0,
        buffer_bytes: (1024 + 512 + 256), texture_bytes: 0, workgroup_size: null}'
    # Of the uniforms, one fixed range and three that an offset moves.
    ran scene '{draws: 6, vertices: (12 + 6 + 18 + 5 + 2 * 3), instances: 9, dispatches: 0,
        triangles: (4 + 2 + 6 + 3 + 2), pixels: (64 * 32), indirect_calls: 0,
        buffer_bytes: (16 + 3 * 64 + 96 + 12), texture_bytes: ((32 + 8) * 4), attachments: [
        {type: "color", format: "rgba16float", width: 64, height: 32, layers: 1, samples: 1},
        {type: "depth", format: "depth32float", width: 64, height: 32, layers: 1, samples: 1}]}'
    holds '[.scopes[] | select(.kind == "compute" or .kind == "render") | select(.pipelines_complete)
        | .pipelines[] | [.name, .workgroup_size, (.stages[] | .type, .entry_point, .overrides)]]
        | sort == [["list", null, "vertex", "shape", null, "fragment", "paint", null],
            ["narrow", [8, 1, 1], "compute", "narrow", null],
            ["strip", null, "vertex", "shape", null, "fragment", "paint", null],
            ["wide", [32, 2, 1], "compute", "wide", "7=32, gain=0.1"]]'
    holds '[.shaders[] | [.name, .language, .source[-19:]]] | sort ==
        [[null, "wgsl", "ure, vec2(0), 0); }"], ["sums", "wgsl", ") { first[1] = 1; }\n"[-19:]]]'
}

each_dispatch() {
    ran 'wide 4x2x1' '{workgroups: 8, invocations: 512, buffer_bytes: 1536, workgroup_size: [32, 2, 1]}'
    ran 'narrow 3x1x1' '{workgroups: 3, invocations: 24, buffer_bytes: 256}'
}

frame='compute:kernels [ sized_dispatches ] scene submit wait'
unchanged -- "$steps" "open 3 [ $frame ]"
lacks out '^error'
whole_passes

# Without the source, the shaders are still the same ones.
ids=$(jq -c '[[.shaders[].id], [.scopes[].shaders]]' report.json)
has gpulap.json 'textureLoad'
has err 'holds shader source'
record_steps "open 3 [ $frame ]" --no-source
lacks gpulap.json 'textureLoad|@compute'
lacks err 'holds shader source'
holds "[[.shaders[].id], [.scopes[].shaders]] == $ids and [.shaders[].source] == [null, null]"
ran kernels '{invocations: 536}'

# The bundle is made in a frame that is not timed.
record_steps "$all_stamps open 4 [ $frame ]" --skip 2 --detail dispatches
whole_passes
each_dispatch
ran strip '{draws: 1, triangles: 3, buffer_bytes: (16 + 64 + 96), texture_bytes: 160}'
ran bundles '{draws: 2, triangles: 2, buffer_bytes: (16 + 64 + 96)}'

record_steps 'open target material kernel compute:unsized [ dispatch:0 dispatch_indirect ]
    render:hidden [ draw:0 other_draws ] render:cleared submit wait'
ran unsized '{dispatches: 2, indirect_calls: 1, workgroups: null, invocations: null}'
ran hidden '{vertices: null, instances: null, triangles: null, pixels: 128}'
ran cleared '{draws: 0, triangles: 0, pixels: 128}'

if on_dawn; then
    # The first pass keeps the objects alive in Dawn, while the threads make and release them.
    record_steps 'open:special fresh_pass submit wait fresh_pass leak_encoder
        threads:6 [ 50 [ 60 [ fresh_pass ] submit ] ] wait' --every 1
    ran fresh '{invocations: 8, buffer_bytes: 0}'
    lacks gpulap.json '"unknown":|"setup":0'
else
    record_steps 'open compute:binary [ spirv_dispatch ] submit wait'
    ran binary '{workgroups: 5, invocations: null}'
    holds '.shaders[0] | .language == "spirv-hex" and (.source | length == 35 * 8 and startswith("03022307"))'
fi

# A program that times itself loses nothing. Its last pass is one that gpulap is not told of.
program=$programs/steps_with_library${STEPS:+_on_dawn}
frames='profile:own.json [ 2 [ profiled_workloads [ scene ] wait ] ]'
record -- "$program" "open:stamps $frames"
whole_passes
record -- "$program" "open:stamps split_dispatches $frames"
whole_passes
each_dispatch

# Its own recording gets the source too, unless that is to be left out.
has own.json 'textureLoad'
record --no-source -- "$program" "open:stamps $frames"
lacks own.json 'textureLoad|@compute'
lacks gpulap.json 'textureLoad|@compute'

# unrecorded SCRIPT: reports on the program's own recording.
unrecorded() {
    run "$program" "$1"
    lacks out '^error'
    "$gpulap" report --json own.json >report.json
}

# By itself, the library knows the grids.
unrecorded "open:stamps split_dispatches $frames"
ran kernels '{dispatches: 2, workgroups: 11, invocations: null, buffer_bytes: null}'
ran 'wide 4x2x1' '{dispatches: 1, workgroups: 8, invocations: null}'
holds '.memory == null and .shaders == [] and [.scopes[] | select(.name == "scene").work] == [null]'

# A graph knows what its nodes declare, and what goes through it. Capture sees the rest.
target='{type: "color", format: "rgba8unorm", width: 32, height: 8, layers: 1, samples: 1}'
graph="$all_stamps open:stamps profile:own.json [ 2 [ profiled_graph wait ] ]"
unrecorded "$graph"
ran once '{dispatches: 1, workgroups: 6, invocations: null, buffer_bytes: 4}'
ran twice '{dispatches: 2, workgroups: 10, buffer_bytes: null}'
ran unseen '{dispatches: null, workgroups: null, buffer_bytes: null}'
ran clear "{draws: null, triangles: null, pixels: 256, attachments: [$target]}"
record -- "$program" "$graph"
ran once '{dispatches: 1, workgroups: 6, invocations: 6, buffer_bytes: 4}'
ran twice '{dispatches: 2, invocations: 10, buffer_bytes: 8}'
ran unseen '{dispatches: 1, invocations: 7, buffer_bytes: 4}'
ran clear "{draws: 0, triangles: 0, pixels: 256, attachments: [$target]}"
holds '.memory.peak_bytes == 4 + 256 * 4'
