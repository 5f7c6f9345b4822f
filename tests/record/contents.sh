#!/usr/bin/env bash
# Groups, the CPU track and the counters.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # jq has variables too.
source "$(dirname "$0")/common.sh"

record_steps 'open 3 [ push:outer pass:a push:inner pass:b pop pop pass:c submit wait ]'
frames 3 wait
holds '. as $report | [.scopes[] | select(.kind != "cpu" and .gpu.count == 3)
    | [.name, .kind, (.parent | values | $report.scopes[.].name)]]
    == [["outer", "group"], ["a", "compute", "outer"], ["inner", "group", "outer"],
        ["b", "compute", "inner"], ["c", "compute"]]'

record_steps "$all_stamps"' open kernel material target
    3 [ write write_mapped:64 texture_copies clear copy
        compute [ dispatch:0 dispatch dispatch_indirect ]
        render [ draw:0 other_draws bundles:5 ] submit
        pass render [ draw:0 ] drop_commands wait ]'
frames 3 wait
holds 'cpu == {createShaderModule: 3, "createComputePipeline advance": 1,
    "createComputePipeline main": 1, "createRenderPipeline fs_main": 1,
    writeBuffer: 3, writeTexture: 3, clearBuffer: 3, copyBufferToBuffer: 3, copyBufferToTexture: 3,
    copyTextureToBuffer: 3, copyTextureToTexture: 3, submit: 3, "blocking wait": 3}'
holds '[.scopes[] | select(.kind == "copy") | [.name, .calls, .gpu.count]] == [["copies", 3, 3]]'
holds '.frames.sum.total_ns == ([.scopes[].gpu.total_ns] | add)'
holds 'counters == {dispatches: 9, draws: 54,
    "uploaded bytes": 1548, "bytes mapped for writing": 192}'

! on_dawn || exit 0
record -- "$build/examples/plain" 2
has out '^Heat at the centre: [1-9]'
frames 2 wait
holds 'passes == {spread_across: 2, spread_down: 2, glow: 2}'
