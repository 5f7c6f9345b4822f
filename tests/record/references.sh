#!/usr/bin/env bash
# Frames that are stamped only where their submits begin and end.
# shellcheck disable=SC2016 # The variables are jq's.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

script='open 210 [ 60 [ compute:tiny ] submit wait ]'
references='[$recording[0][] | select(.cat == "frame").args | select(.reference)]'

record_steps "$script"
frames 210 wait
holds 'passes == {tiny: 12600} and (finds("idle-gaps") | not)'
# On a very slow machine, 118 stamps could not add 3% to the frame.
holds "$references"' as $taken | ($taken | length) as $count
    | ($count > 0 or .frames.gpu.p50_ns > 1e7) and $count <= 20
    and all($taken[]; .frame >= 50 and .gpu_ns > 0 and .sum_ns == null)
    and (.frames.reference.count // 0) == $count
    and (.scopes[] | select(.name == "tiny") | .unmeasured == .references and .references >= 58 * $count)'
lacks err 'untimed'

record_steps "$script" --every 1
holds "$references == []"' and (.scopes[] | select(.name == "tiny").unmeasured == 0)'

record_steps "$script" --skip 170
holds "$references == []"' and .frames.distortion.taken_out != true'
has err 'did not check whether other programs'
