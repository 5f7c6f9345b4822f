#!/usr/bin/env bash
# Findings about work, memory and start-up are made where their evidence holds, and nowhere else.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"

# finds ID PATTERN: the recording has that finding, or with no pattern lacks it.
finds() {
    report --json
    jq -r ".findings[] | select(.id == \"$1\").message" out >found
    if (($# == 1)); then [[ ! -s found ]]; else grep -Eq -- "$2" found; fi || fail "$*: $(<found)"
}

# runs PASSES [INFO]: 12 frames of them.
runs() {
    make_up "recording({passes: [$1]}; 12; [{x: 64}, {x: 4}, {x: 16, subgroup_size: 32},
        {x: 32, subgroup_size: 32}, {x: 8}] | map(.label = \"size \(.x)\"); ${2:-null})"
}

runs 'dispatch("sum"; 1e6; 0; 2; 64)'
finds few-invocations "'sum' runs 128 invocations in 1 dispatch, which takes 1.00 ms. This row takes 100% of"
runs '(range(3) | dispatch("sum" * (. + 1); 1e6; 0; 2; 64)), dispatch("wide"; 17e6; 0; 999; 64)'
finds few-invocations 'The 3 rows like this take 15% of'
for passes in 'dispatch("wide"; 1e6; 0; 16; 64)' 'dispatch("brief"; 2e4; 0; 2; 64)' \
    'dispatch("cheap"; 1e6; 0; 2; 64), dispatch("wide"; 2e7; 0; 999; 64)' \
    'dispatch("uneven"; 1e8; 0; 999; 64) + {dispatches: 100}' \
    'dispatch("indirect"; 1e6; 0; 2; 64) + {indirect_calls: 1, unknown: "workgroups invocations"}'; do
    runs "$passes"
    finds few-invocations
done

runs 'dispatch("thin"; 1e6; 1; 4096; 4)'
finds small-workgroup "'thin' has 4 invocations per workgroup, but most GPUs' subgroups"
runs 'dispatch("half"; 1e6; 2; 4096; 16)'
finds small-workgroup "this device's subgroups have 32"
runs 'dispatch("whole"; 1e6; 3; 4096; 32), dispatch("lone"; 1e6; 1; 1; 4)'
finds small-workgroup
runs 'dispatch("fitted to the CPU"; 1e7; 4; 4096; 8)' '{software: true}'
finds small-workgroup

many='dispatch("model"; 1e6; 0; 999; 64) + {runs: [0, 1, 2], dispatches: 9}'
runs "$many"
finds many-kernels "'model' runs 3 different pipelines.* --detail dispatches"
runs "$many" '{requested: "dispatches"}'
finds many-kernels

runs '{name: "slow", gpu_ns: 4e8}' '{software: true}'
jq 'map(if .cat == "frame" then .args.longest_submit_ns = 4e8 else . end)' gpulap.json >edited.json
mv edited.json gpulap.json
finds long-submit '^A submit took over 300 ms.* also takes this long on a real GPU'
# A software device compiles shaders within the first submits.
for software in true false; do
    make_up "recording({passes: [{name: \"draw\", gpu_ns: 1e6}], builds: [select(. == 0) | \"sky\"]};
        12; []; {software: $software}) |
        map(if .cat == \"frame\" and .args.frame == 0 then .args.longest_submit_ns = 4e8 else . end)"
    if $software; then finds long-submit; else finds long-submit 'in frame 0'; fi
done

make_up 'recording({passes: [{name: "draw", gpu_ns: (1e6 + 1e6 * (. / 20 | floor))}]}; 40; []; {software: true})'
finds clock-drift "the CPU's load changed"

runs 'dispatch("of unknown size"; 1e6; 0; 4096; 64) + {unknown: "invocations"}'
report
grep -Eq '1 dispatch +4,096 workgroups' out || fail "$(<out)"

# keeps BYTES [MADE]: 64 frames, whose numbers give the bytes of the label "pool".
keeps() {
    make_up "recording({passes: [{name: \"draw\", gpu_ns: 1e6}], made: ${2:-null}, memory: [
        {\"label\": \"mesh\", bytes: 5e7}, {\"label\": \"pool\", bytes: ($1 | floor), created: (4 * . + 1)}]};
        64; []; {})"
}
keeps '1e6 * .'
finds memory-growth "rose by 1.00 MB per frame and reached 113 MB\. The growth is in buffers 'pool'\. Reuse"
for bytes in 1e6 '1e6 * (. % 20)' '1e6 * fmin(.; 40)' '1e8 * (1 - pow(0.93; .))' '100 * .' \
    'if . > 50 then 1e8 else 0 end'; do
    keeps "$bytes"
    finds memory-growth
done
make_up 'engine({host: "javascript"})'
finds memory-growth '20.0 MB was dropped without a call to destroy\(\), and may not have been freed.* call destroy'

keeps 1e6 '{buffers: 4, pipelines: 1}'
finds objects-each-frame "creates 4 buffers, 1 pipeline\. Look at buffers 'pool'"
for made in '{buffers: 1, bind_groups: 9, other_objects: 2}' '{textures: (if . < 40 then 1 else 0 end)}'; do
    keeps 1e6 "$made"
    finds objects-each-frame
done

# builds FRAME: a page whose 11 builds in that frame make it last 7.19 s.
builds() {
    make_up "recording({passes: [{name: \"model\", gpu_ns: 1e6}]} + if . == $1 then
        {cpu_ns: 7.19e9, builds: [range(11) | \"\(\"kernel \" * 12)\(\"x\" * .)\"]} else {} end;
        30; []; {host: \"javascript\", cpu_resolution_ns: 5000})"
}
builds 1
finds hitch
holds '.start_up | .frames == 2 and .pipeline_count == 11 and .ns == 7206000000'
report
shows '^Start-up took 7\.21 s over 2 frames'
builds 20
finds hitch 'probably went to compiling.* Build pipelines before'
holds '.start_up == null and (.hitches[0] | .after_builds_ns > 7.17e9 and .unexplained_ns == 0)'
for columns in 80 120; do
    in_terminal $columns report
    shows '^20 +7\.19 s +~7\.17 s'
done
