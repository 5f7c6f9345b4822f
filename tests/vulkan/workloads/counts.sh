#!/usr/bin/env bash
# The counts that are gated follow from a program's commands, whatever its stamps show.
# shellcheck source=tests/vulkan/workloads/common.sh
source "$(dirname "$0")/common.sh"

on_mock

# counted SCRIPT PASSES WORKGROUPS [OPTION]...
counted() {
    record_steps "open $1 close" "${@:4}"
    local got
    got=$(gated_counts | jq -c '[.passes, .workgroups]')
    [[ $got == "[$2,$3]" ]] || fail "the passes and workgroups are $got"
}

# These two buffers overlap, and so share a row. With a barrier they do not.
for detail in spans laps frame fence; do
    counted 'primary:p [ dispatch:a,300 ] submit:p [ skip_slot dispatch:b,100 ] wait' 2 400 --detail $detail
done
counted 'primary:p [ run:a,300 ] submit:p [ dispatch:b,100 ] wait' 2 400
counted 'submit [ copy:1 dispatch:a,300 copy:100 run:b,10 ] wait' 2 310

# Only once the layer has seen such a run does it have a stamp where the row is to be parted.
for detail in spans laps frame; do
    counted '3 [ submit [ 5 [ run:a,1 ] dispatch:a,1 run:b,1 ] wait ]' 6 21 --detail $detail --every 1
done

counted 'secondary:s,shared [ run:a,2 run:b,3 render [ draw:sky,1 ] ] submit [ execute:s ] wait' 3 5
record_steps 'open:dynamic primary:p [ render:suspend [ draw:sky,2 ] ] submit:p [ render:resume ] wait close'
expect counters.passes 1

# Random programs that lack many of their barriers.
for seed in ${SEEDS:-101 102}; do
    script=$("$programs/random_script" "$seed" '' | sed -E '1!d; s/run:(k[0-9],[0-9]*[0-5]) /dispatch:\1 /g')
    for choice in ',spans' 'nvidia,spans' 'pipelined,laps' ',frame' ',dispatches'; do
        MOCK=${choice%,*}
        record_steps "open $script close" --every 1 --detail "${choice#*,}"
        gated_counts
    done >counts
    (($(uniq counts | wc -l) == 1)) || fail "with seed $seed, the counts differ: $(<counts)"
    lacks counts '"(passes|workgroups|memory)":(null|0)'
done
