#!/usr/bin/env bash
# Passes get readable names, the same in every run.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# named SCRIPT PASSES
named() {
    for _ in 1 2; do
        record_steps "open $1"
        holds "passes == $2 and .frames.timed == .frames.seen"
    done
}

named 'kernel:sort kernel:scan_# kernel:,given,given kernel:,omitted kernel:,,,particles kernel
    compute:label [ group:ignored [ dispatch:0 ] ]
    compute [ group:whole [ dispatch:0 group:inner [ dispatch:1 ] ] ]
    compute [ dispatch:0 group:partial [ dispatch ] ]
    compute [ dispatch:1 ] compute [ dispatch:2 ] compute [ dispatch:3 ] compute [ dispatch:4 ]
    compute [ dispatch:5 ] compute [ dispatch:0 dispatch:1 ] compute
    push:physics compute [ dispatch:5 ] pop submit' \
    '{label: 1, whole: 1, sort: 1, scan: 1, given: 1, omitted: 1, particles: 1, main: 1,
      "several pipelines": 1, compute: 1, "physics (main)": 1}'

named 'kernel:blur kernel:blur 2 [ compute [ dispatch:0 ] ] compute [ dispatch:1 ] submit
    3 [ kernel:fresh_0x55d0c0ffee00 compute [ dispatch:2 ] submit release_kernel ]' \
    '{blur: 2, "blur #2": 1, fresh: 3}'

named 'material:sky material:mesh_# material
    target render [ draw:0 ] render [ draw:1 ] render [ draw:2 ] render [ group:ui [ draw:0 ] ]
    target:albedo render [ draw:1 ] render [ draw:0 draw:1 ] render:label
    depth_target render depth_target:shadows render submit' \
    '{sky: 1, mesh: 1, "color 16x8": 1, ui: 1, albedo: 2, label: 1, "depth 16x8": 1, shadows: 1}'

# Long labels that differ at one place, in the middle. Ids and addresses still count for nothing.
long=$(printf 'x%.0s' {1..52})
for run in 1 2; do
    record_steps "open kernel:${long}_${long:0:30}a${long:0:25}_# kernel:${long}_${long:0:30}b${long:0:25}_#
        compute [ dispatch:0 ] compute [ dispatch:1 ]
        compute [ group:$long${long}a${long}_0x${run}5d0c0ffee00 [ dispatch:0 ] ]
        compute [ group:$long${long}b${long}_0x${run}5d0c0ffee00 [ dispatch:0 ] ]
        pass:$long$long$long$long${long}a$long$long pass:$long$long$long$long${long}b$long$long submit"
    holds 'passes | length == 6 and all(. == 1)'
    "$gpulap" report --json | jq '[.scopes[].name] | sort' >"names$run"
done
cmp -s names1 names2 || fail "long names differ between runs"

# A rule holds in the recording, and is followed once though it would match its own name.
# shellcheck disable=SC2016
record_steps 'open 2 [ pass:mesh_kq pass:mesh_zt pass:a.b.c submit wait ]' \
    --rename 'mesh_*=meshes' --rename '*.*=$2'
holds 'passes == {meshes: 4, "b.c": 2}'

# As three.js draws shadows and bloom: its output pass is begun first, and submitted last.
blurs=
for target in {h,v}{0..4} bright; do
    blurs+="target:Bloom.$target render [ draw:1 ] submit "
done
named "material:renderPipeline_Standard_# material:renderPipeline_Blur_#
    3 [ target render [ swap_encoders
        depth_target:ShadowMap render submit depth_target:SpotShadow render submit
        target:output render [ draw:0 draw:1 ] submit $blurs
        swap_encoders draw:0 ] submit wait ]" \
    '([("ShadowMap", "SpotShadow", "output", "renderPipeline_Standard", "Bloom.bright",
        "Bloom.\("h", "v")\(range(5))") | {(.): 3}] | add)'
frames 3 wait

# As pygfx draws off screen.
named 'material material kernel:,cull
    3 [ compute [ dispatch:0 ] submit depth_target render target render [ draw:0 ] submit
        target:canvas render [ draw:1 ] copy submit map spin print ]' \
    '{cull: 3, "depth 16x8": 3, "color 16x8": 3, canvas: 3}'
frames 3 readback
