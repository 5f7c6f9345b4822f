#!/usr/bin/env bash
# Frames that are stamped only where their submits begin and end.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# So many passes that their stamps could add over 3%, however slow the machine.
script='open 210 [ 60 [ compute:tiny ] submit wait ]'
# shellcheck disable=SC2016 # For jq.
references='[$recording[0][] | select(.cat == "frame").args | select(.reference)]'

record_steps "$script"
frames 210 wait
holds 'passes == {tiny: 12600} and (finds("idle-gaps") | not)'
holds "$references"' | length > 0 and length <= 20
    and all(.[]; .frame >= 50 and .gpu_ns > 0 and .sum_ns == null)'
holds ".frames.reference.count == ($references | length)"
holds '.scopes[] | select(.name == "tiny") | .reason == "reference" and .unmeasured == .references'
lacks err 'untimed'

record_steps "$script" --every 1
holds "$references == []"' and (.scopes[] | select(.name == "tiny").unmeasured == 0)'

record_steps "$script" --skip 170
holds "$references == []"' and .frames.distortion.taken_out != true'
has err 'GPU sharing was not checked'
