#!/usr/bin/env bash
# The gate on exact counts.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# They hold across devices.
counted() {
    recording "$1.json" '{blur: 1e6}' "{builds: 2, counters: {dispatches: 3, \"uploaded bytes\": 64}} * $2"
}
counted base '{}'
counted elsewhere '{device: "Other GPU"}'
exits 0 compare --fail-on-more all --json base.json elsewhere.json
holds '.counts.dispatches == {old: 120, new: 120, basis: "total", change: "same"}'
holds '.counts.draws.new == 0 and pass("blur").doubt == "method"'
for more in 'counters: {dispatches: 4}' 'counters: {draws: 1}' 'counters: {"uploaded bytes": 65}' 'builds: 3'; do
    counted more "{$more}"
    exits 3 compare --fail-on-more all base.json more.json
    exits 0 compare --fail-on-more all more.json base.json
    counted more "{frames: 25, $more}"
    exits 3 compare --fail-on-more all base.json more.json
done
exits 0 compare --fail-on-more dispatches,uploads base.json more.json
shows '^pipeline builds in set-up +2 +3 +more'
counted sampled '{frames_unsampled: 5}'
exits 4 compare --fail-on-more all base.json sampled.json
recording own.json '{blur: 1e6}' '{program: ""}'
exits 1 compare --fail-on-more draws own.json own.json

# Runs that ended by themselves must hold both for a frame and for the run.
counted spread '{frames: 120, counters: {dispatches: 2}}'
exits 3 compare --fail-on-more dispatches base.json spread.json
shows '^dispatches in all +120 +240 +more'
exits 3 compare --fail-on-more dispatches spread.json base.json
shows '^dispatches a frame +2 +3 +more'
counted close '{frames: 41}'
exits 0 compare --fail-on-more all base.json close.json
counted cut-20 '{frames: 20, state: {window_ended: true}}'
exits 0 compare --fail-on-more all cut-20.json base.json

# A threaded program's frames end at different points of the same work.
threaded() {
    counted "$1" "{frames: $2, counters: {\"uploaded bytes\": 0,
        dispatches: [range($2) | if . == 2 then $3 - $2 + 1 else 1 end]}}"
}
mkdir one other more
threaded one/1 41 80
threaded one/2 44 80
threaded other/1 33 80
threaded other/2 35 80
threaded more/1 39 90
threaded more/2 45 90
for pair in 'one other' 'other one' 'one/1.json one/2.json' 'one/2.json other/1.json'; do
    # shellcheck disable=SC2086 # Two names.
    exits 0 compare --json --fail-on-more all $pair
    holds '.counts.dispatches == {old: 80, new: 80, basis: "total", change: "same"}'
done
exits 3 compare --fail-on-more all one more

# A count that is only a lower bound passes nothing.
counted hidden '{counters: {draws: 1, "uncounted draws": [0, 1]}}'
exits 4 compare --fail-on-more all hidden.json hidden.json
shows '^Gate undecided: draws were not counted'
exits 0 compare --fail-on-more dispatches hidden.json hidden.json
