#!/usr/bin/env bash
# Work for ../device/validation.sh to watch: with any argument recorded, else bare.
set -euo pipefail

# Enough frames for query slots to be reused.
program=("$BUILD/tests/record/steps" 'open:stamps make_stamps material target
    40 [ push:group pass pop stamped_pass render [ draw:0 bundles:2 ] pass submit
        pass drop_commands print_stamps ] pass submit')

# gpulap gives up the oldest of 385 buffers that were encoded ahead. The long submit then has its
# query slots, and still runs when that buffer is submitted after all.
ahead='10 [ pass submit wait ]'
for _ in {1..384}; do
    ahead="pass submit_for_index [ $ahead ]"
done
ahead=("${program[0]}" "open submit pass submit_for_index [ $ahead 2100 [ pass ] submit ] wait")

(($#)) || exec "${program[@]}"
for option in --detail={spans,laps,frame,fence} --every=3; do
    "$BUILD/bin/gpulap" record "$option" -- "${program[@]}" 2>table
    grep -q '^41 frames' table
done
"$BUILD/bin/gpulap" record -- "${ahead[@]}" 2>table
