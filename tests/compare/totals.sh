#!/usr/bin/env bash
# The gate judges all the time that a run took, however it is spread over the frames.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

gate=(compare --json --fail-above 5%)

# five FOLDER PASSES [SETTINGS]: runs of 300 frames, with noise of a few parts in 1,000.
five() {
    local run
    mkdir "$1"
    for run in 1 2 3 4 5; do
        recording "$1/$run.json" "(1 + (. * 37 + $run * 11) % 13 / 2000 + $run * 3 % 5 / 2000) as \$noise |
            ($2) | map_values(. * \$noise)" "{frames: 300} + ${3:-"{}"}"
    done
}

five base '{main: 1e6, small: 1e5}'
five periodic '{main: (if . % 12 == 11 then 3e7 else 1e6 end), small: 1e5}'
exits 3 "${gate[@]}" base periodic
holds '(.frame.ratio | near(3.197)) and pass("main").cause == "slow-frames" and pass("small").verdict == "same"'
holds '.summary == "main got slower: from 1.00 ms to 3.43 ms per frame (+242%), mostly in its slow frames."'
exits 3 "${gate[@]}" --ignore frame --ignore-below 2ms base periodic

five seldom '{main: 1e6, small: 1e5} + if . % 100 == 50 then {bake: 2e7} else {} end'
five often '{main: 1e6, small: 1e5} + if . % 12 == 5 then {bake: 2e7} else {} end'
exits 3 "${gate[@]}" seldom often
holds '(.frame.ratio | near(2.128)) and pass("bake").cause == "share-of-frames"'

five cold 'if . < 25 then {main: 5e7, small: 5e6} else {main: 1e6, small: 1e5} end'
exits 3 "${gate[@]}" base cold
holds '(.frame.ratio | near(5.083)) and .frame.cause == "start"'
exits 0 "${gate[@]}" cold cold

# A spike in one run is noise, even beside those that every run has.
cp -r periodic spiked
recording spiked/2.json '{main: (if . % 12 == 11 then 3e7 elif . == 77 then 4e8 else 1e6 end), small: 1e5}' '{frames: 300}'
exits 0 "${gate[@]}" periodic spiked
holds '.frame.verdict == "same"'
exits 3 "${gate[@]}" base spiked
# In two of five, it may be the program's.
cp spiked/2.json spiked/4.json
exits 4 "${gate[@]}" periodic spiked
holds '.frame.doubt == "spikes"'

# More frames of less work each are no gain, unless gpulap chose how many there were.
five twice '{main: 2e6}'
five spread '{main: 1.5e6}' '{frames: 600}'
exits 3 "${gate[@]}" twice spread
holds '.frame | .verdict == "slower" and (.ratio | near(1.5)) and .basis == "run" and .cause == "length"'
exits 3 "${gate[@]}" spread twice
start='{main: 1e6} + if . == 0 then {load: 5e7} else {} end'
five cut-200 "$start" '{frames: 200, state: {window_ended: true}}'
five cut-300 "$start" '{state: {window_ended: true}}'
for pair in 'cut-200 cut-300' 'cut-300 cut-200'; do
    # shellcheck disable=SC2086 # Two names.
    exits 0 "${gate[@]}" $pair
    holds '[.frame, .scopes[]] | all(.verdict == "same")'
done

# A run that is two frames longer can hold one more of a pass that comes every so often.
for period in 10 61; do
    for frames in 304 306; do
        five "$period-$frames" "{main: 1e6} + if . % $period == 305 % $period then {bake: 2e7} else {} end" "{frames: $frames}"
    done
    exits 0 "${gate[@]}" "$period-304" "$period-306"
    holds '[.frame, .scopes[]] | all(.verdict == "same")'
done
five late '{main: (if . > 303 then 1e8 else 1e6 end)} + if . % 10 == 5 then {bake: 2e7} else {} end' '{frames: 306}'
exits 3 "${gate[@]}" 10-304 late

# The frames that a longer run loses are neither its ending, nor more than its share of slow ones.
for frames in 300 303; do
    five "saving-$frames" "{main: 1e6} + if . % 100 == 50 or . == $frames - 1 then {save: 2e7} else {} end" "{frames: $frames}"
done
exits 0 "${gate[@]}" saving-303 saving-300
holds '[.frame, .scopes[]] | all(.verdict == "same")'
five appended '{main: 1e6, small: 1e5} + if . % 100 == 50 or . >= 300 then {bake: 2e7} else {} end' '{frames: 310}'
exits 4 "${gate[@]}" seldom appended
holds '.frame.doubt == "lengths" and (.gate_message | test("lengths, which differ"))'

# In the same time, a slower program does not get as far into work that grows.
stopped='{state: {window_ended: true}}'
for frames in 240 280 300; do
    five "growing-$frames" '{main: (1e6 + . * 1e4)} + if . >= 200 then {late: 1e5} else {} end' "$stopped + {frames: $frames}"
done
five growing-slower '{main: (1.15e6 + . * 1.15e4)}' "$stopped + {frames: 240}"
exits 4 "${gate[@]}" growing-300 growing-slower
exits 4 "${gate[@]}" growing-240 growing-300
holds '[.frame, .scopes[]] | all(.doubt == "lengths")'
exits 0 "${gate[@]}" growing-280 growing-300
holds '[.frame, .scopes[]] | all(.verdict == "same")'

# together FOLDER FIRST SECOND: each run holds a run of both, as two parts.
together() {
    mkdir "$1"
    for run in 1 2 3 4 5; do
        jq -c -s '.[0] + (.[1] | map(.pid += 2))' "$2/$run.json" "$3/$run.json" >"$1/$run.json"
    done
}

# Parts are matched by what they hold, even if only their times tell them apart.
five heavy '{main: 3e6, small: 1e5}'
together base-first base heavy
together heavy-first heavy base
cp base-first/2.json heavy-first
exits 0 "${gate[@]}" base-first heavy-first
holds '[.frame, .scopes[]] | length == 6 and all(.verdict == "same")'
together with-periodic heavy periodic
exits 3 "${gate[@]}" base-first with-periodic
holds '(.frame.ratio | near(3.197)) and pass("part 2").verdict == "same"'
together named twice base
together named-after base twice
exits 0 "${gate[@]}" named named-after
holds '.added + .removed == []'

# A part that is missing did no work, and that is no gain.
for left in base heavy; do
    exits 4 "${gate[@]}" base-first $left
    holds 'noted("missing-part") and (.gate_message | test("is missing from the new side"))'
done
exits 4 compare --force --fail-on-more all base-first base
exits 0 "${gate[@]}" --ignore 'part 2' base-first base
