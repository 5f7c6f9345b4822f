#!/usr/bin/env bash
# Reference frames have a frame time without the stamps' cost, and no times for their passes.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

gate=(compare --json --fail-above 5%)
all_same='[.frame, .scopes[]] | all(.verdict == "same" and .new.absent == 0 and .new.untimed == 0)'

# five FOLDER PASSES REFERENCES: the last turns a run's number into its reference frames.
five() {
    local run
    mkdir "$1"
    for run in 1 2 3 4 5; do
        recording "$1/$run.json" "($2) | map_values(. * (1 + $run * 3 % 5 / 2000))" \
            "{frames: 120, stamp_ns: 7e4, references: ($run | [$3])}"
    done
}
some='range(50 + .; 120; 7 + .)'

five stamped '{a: 3e5, b: 2e4}' empty
five light '{a: 3e5, b: 2e4}' "$some"
exits 0 "${gate[@]}" light light
holds "($all_same) and (.frame.new.ns | near(3.2e5)) and [.scopes[].name] == [\"a\", \"b\"]"
exits 0 "${gate[@]}" stamped light
holds "($all_same) and (.frame.new.ns | near(4.6e5))"

# More passes cost more stamps, which are not the program's.
five split '{a: 1e5, c: 1e5, d: 1e5, b: 2e4}' "$some"
exits 0 "${gate[@]}" light split
holds '.frame.verdict == "same"'

# Nor is the part of their cost that lies inside each call.
five once-a '{a: 3.2e5, b: 2e4}' "$some"
five thrice-a '{a: 1.2e5, "a#2": 1.2e5, "a#3": 1.2e5, b: 2e4}' "$some"
five thrice-more '{a: 3.2e5, "a#2": 3.2e5, "a#3": 3.2e5, b: 2e4}' "$some"
sed -i 's/"a#[23]"/"a"/g' thrice-*/*.json
exits 4 "${gate[@]}" --only a once-a thrice-a
holds 'pass("a").doubt == "stamps"'
exits 4 "${gate[@]}" --only a thrice-a once-a
exits 3 "${gate[@]}" --only a once-a thrice-more
holds 'pass("a").low > 2.9'

# Slow frames count, for the frame and for their pass, whichever of them were references.
every_other='{a: 3e5, b: (if . % 2 == 0 then 4e5 else 2e4 end)}'
five uneven "$every_other" "$some"
five uneven-stamped "$every_other" empty
exits 0 "${gate[@]}" uneven-stamped uneven
holds "$all_same"
hitch='{a: 3e5, b: (if . == 60 then 3e7 else 2e4 end)}'
five seen "$hitch" '61, 70, 90'
five once-unseen "$hitch" 'if . == 2 then 60 else 61 end, 70, 90'
exits 0 "${gate[@]}" seen once-unseen
holds "$all_same"
five unseen "$hitch" '60, 70, 90'
exits 3 "${gate[@]}" light unseen
holds '.frame.ratio | near(1.7805)'
exits 4 "${gate[@]}" --only b light unseen
holds 'pass("b").doubt == "reference"'

# A pass that runs once is judged by the runs in which it was stamped.
once='{a: 3e5} + if . == 60 then {bake: 1e6} else {} end'
five once "$once" 'if . == 2 then 60 else 61 end, 70, 90'
exits 0 "${gate[@]}" once once
holds 'pass("bake").new.runs == 4'
