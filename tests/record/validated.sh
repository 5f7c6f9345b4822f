#!/usr/bin/env bash
# Work for ../device/validation.sh to watch: with any argument recorded, else bare.
set -euo pipefail

# Enough frames for query slots to be reused.
program=("$BUILD/tests/record/steps" 'open:stamps make_stamps material target
    40 [ push:group pass pop stamped_pass render [ draw:0 bundles:2 ] pass submit
        pass drop_commands print_stamps ] pass submit')

(($#)) || exec "${program[@]}"
for option in --detail={spans,laps,frame,fence} --every=3; do
    "$BUILD/bin/gpulap" record "$option" -- "${program[@]}" 2>table
    grep -q '^41 frames' table
done
