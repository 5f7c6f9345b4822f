#!/usr/bin/env bash
# What each row ran, and how much of it.
shader=$(realpath "$(dirname "$0")/gather.comp")
# shellcheck source=tests/vulkan/workloads/common.sh
source "$(dirname "$0")/common.sh"

validate

# Only what the shader uses is bound, however its descriptors were given.
for way in write copy template push push_template; do
    harmless "open:extras descriptors:$way submit [ gather:5,3 ] wait print"
    expect 'row("gather") | amounts' '{dispatches: 1, workgroups: 15, invocations: 480, buffer_bytes: 416}'
done
expect 'row("gather").work.workgroup_size' '[16, 2, 1]' \
    'row("gather").pipelines[].stages | map([.type, .entry_point, .overrides, .registers])' \
    '[["compute", "main", "1=16, scale=0.1, shift=-3, adds=true", null]]' \
    'row("gather").shaders == [.shaders[].id]' true '.shaders | map([.name, .language])' '[["gather.comp", "glsl"]]'
figure '.shaders[0].source' | sed '1,/^#line 1$/d; $d' | diff "$shader" - >&2 || fail "the source differs"

# A range counts once for each dispatch.
script='open descriptors:write_twice submit [ gather:2 gather:3 ] wait print'
harmless "$script" --no-source
expect 'row("gather") | amounts' '{dispatches: 2, workgroups: 5, invocations: 160, buffer_bytes: 704}' \
    '.shaders | map(.source)' '[null]'
lacks gpulap.json atomicAdd
harmless "$script" --detail dispatches
expect '[rows[] | select(.kind == "dispatches").work.workgroups] | sort' '[2, 3]'

# The pass's buffers are the one that its pipelines read vertices from, and all that of its indices.
draws='mesh:list vertices:7,2 indices:9 mesh:strip vertices:6,3 mesh:lines vertices:4
    mesh:dynamic topology:fan vertices:5 topology:list vertices:5 multi_draw:3,6,2'
drawn='{draws: 8, vertices: 73, instances: 13, triangles: 29, pixels: 256, buffer_bytes: (1000 + 131072)}'
harmless "open:extras submit [ render [ $draws ] read_target ] wait print close"
expect 'row("render") | amounts' "$drawn" 'row("render").pipelines | length' 4 'row("copy").work' null \
    'row("render").work.attachments' \
    '[{type: "color", format: "rgba8unorm", width: 16, height: 16, layers: 2, samples: 1}]'

# A module that holds no source comes back whole.
figure '.shaders[] | select(.language == "spirv-hex").source' >modules
[[ $(cut -c1-8 modules | uniq -c | xargs) == '2 03022307' ]] || fail "the modules are not there"

harmless "open:extras,dynamic continuation:t [ $draws ]
    submit [ render:secondaries [ execute:t ] ] wait print close"
expect 'row("render") | amounts' "$drawn"

# What only the GPU knows is unknown, and not 0.
harmless 'open submit [ run_indirect:a,3 render [ mesh:list vertices:3 draw_indirect ] ] wait close'
expect 'row("a") | amounts' \
    '{dispatches: 1, indirect_calls: 1, workgroups: null, invocations: null, buffer_bytes: 8192}' \
    'row("render") | amounts' \
    '{draws: 2, indirect_calls: 1, vertices: null, instances: null, triangles: null, pixels: 256, buffer_bytes: 1000}'
harmless 'open submit [ render [ mesh:restarting_strip indices:8 ] ] wait close'
expect 'row("render").work | [.vertices, .triangles]' '[8, null]'

on_mock

# Rows that share a time each keep their own work.
harmless 'open submit [ run:a,1 dispatch:a,2 dispatch:b,4 dispatch:a,8 ] wait close'
expect '[rows[].work.workgroups]' '[1, 14, 10, 4]' '[rows[].pipelines | length]' '[1, 2, 1, 1]'

# A pass has its pixels once, in however many parts and buffers it is.
harmless 'open:dynamic,multiview primary:p [ render:suspend [ draw:sky,2 ] ]
    submit:p [ render:resume [ draw:sea,3 ] ] wait close'
expect 'row("render") | amounts' '{draws: 2, vertices: 15, instances: 5, triangles: 5, pixels: 512}'
harmless 'open:one_queue secondary:s,shared [ run:a,2 run:b,3 ] submit [ execute:s ] wait close'
expect '[rows[].work.workgroups]' '[5]'

do_not_validate
harmless 'open:rays,mesh submit [ trace:rays,200 render [ draw_mesh:grass,30 ] ] wait close'
expect 'row("rays") | amounts' '{dispatches: 1, invocations: 200}' \
    'row("render").work | [.draws, .workgroups, .triangles]' '[1, 30, null]'

# A cooperative matrix's reduction, decoding or work on each element calls the function that reads
# the terms. Last, every access is a raw one.
for spelling in 57,5366,0,1 57,5367,0,0,0,2,4,2 57,5369,0 65,5398; do
    record_steps "open descriptors:write submit [ respelt:$spelling ] wait"
    expect '[rows[].work.buffer_bytes]' '[416]'
done

# The driver's figures, where asking for them is free or the detail is the finest.
script='open submit [ run:a,1 render [ draw:sky,1 ] ] wait close'
figures='[rows[] | select(.parent == null).pipelines[] | .subgroup_size, (.stages[] | [.registers, .shared_bytes, .code_bytes])]'
known='[32, [40, 512, 1280], 32, [41, null, 1280], [40, null, 1280]]'
MOCK=executables,nvidia
harmless "$script"
expect "$figures" "$known"
MOCK=executables
harmless "$script" --detail dispatches
expect "$figures" "$known"
harmless "$script"
expect "$figures | flatten | unique" '[null, 32]'
