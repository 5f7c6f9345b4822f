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
shows '^dispatches in total +120 +240 +more'
exits 3 compare --fail-on-more dispatches spread.json base.json
shows '^dispatches per frame +2 +3 +more'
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
    exits 0 compare --json --fail-on-more dispatches $pair
    holds '.counts.dispatches == {old: 80, new: 80, basis: "total", change: "same"}'
done
exits 3 compare --fail-on-more dispatches one more

# A count that is only a lower bound passes nothing.
counted hidden '{counters: {draws: 1, "uncounted draws": [0, 1]}}'
exits 4 compare --fail-on-more all hidden.json hidden.json
shows '^Gate undecided: draws were not fully counted'
exits 0 compare --fail-on-more dispatches hidden.json hidden.json

# What passes ran, and what the program held.
scene() {
    recording "$1.json" "${3:-"{shadow: 1e6}"}" "{work: {setup: 0, workgroups: 8, triangles: 12, pixels: 262144},
        holdings: {bytes: 1000, peak_bytes: 4096, bind_groups: 2}, state: {window_ended: true}} * $2"
}
scene scene '{}'
exits 0 compare --json --fail-on-more all scene.json scene.json
holds '[.counts | .passes, .workgroups, .triangles, .pixels, .objects, .memory | .new] ==
    [40, 320, 480, 10485760, 80, 4096] and (noted("counts-ungated") | not)'
rises() {
    exits 3 compare --fail-on-more all scene.json more.json
    shows "^Gate failed: $1 rose"
    exits 3 compare --fail-on-more "$1" scene.json more.json
    exits 0 compare --fail-on-more all more.json scene.json
}
for frames in 40 25; do
    for count in workgroups triangles pixels; do
        scene more "{frames: $frames, work: {$count: 4194304}}"
        rises $count
    done
    scene more "{frames: $frames, holdings: {textures: 1}}"
    rises objects
    scene more "{frames: $frames, holdings: {peak_bytes: [range(40) | 4096 + (. + 1) * 1e6]}}"
    rises memory
    scene more "{frames: $frames}" '{shadow: 1e6, blur: 1e6}'
    rises passes
done
scene more '{frames: 25, holdings: {peak_bytes: [range(40) | if . < 5 then 1000 else 4096 end]}}'
exits 0 compare --fail-on-more memory scene.json more.json
scene more '{holdings: {peak_bytes: 5000}}'
exits 3 compare --fail-on-more memory scene.json more.json
shows '^bytes of memory at the peak +4096 +5000 +more'

# Each form leads with the counts if they fail a gate, or if no time is gated.
scene more '{holdings: {peak_bytes: 135e6}}'
for times in '' --fail-above=50%; do
    exits 3 compare --fail-on-more all $times --html page.html scene.json more.json
    [[ $(head -n 1 out) == 'Memory rose from 4.10 kB to 135 MB.' ]] || fail "the headline is not of memory"
    [[ $(grep -E -A 1 -m 1 '^(Exact|GPU)' out | tail -n 1) == 'bytes of memory'* ]] || fail "memory is not first"
    unpack page.html
    holds '.views[0] | .counts_lead == "more" and .counts[0].id == "memory"' page.data
done
exits 0 compare --json --fail-on-more all more.json scene.json
holds '.summary == "Memory fell from 135 MB to 4.10 kB."'
exits 0 compare --json --fail-on-more draws scene.json more.json
holds '.summary == "No gated count changed."'
exits 0 compare --json --fail-on-more draws --fail-above 50% scene.json more.json
holds '.summary | startswith("GPU time")'
scene more '{work: {pixels: 262145}, holdings: {peak_bytes: 4097}}'
exits 3 compare --json --fail-on-more all scene.json more.json
holds '.summary == "Attachment pixels rose from 10485760 to 10485800, and memory from 4096 to 4097 bytes."'

# Memory and objects are counted in unsampled frames too.
scene sampled '{frames_unsampled: 5}'
exits 0 compare --fail-on-more memory,objects scene.json sampled.json
exits 4 compare --fail-on-more memory,triangles scene.json sampled.json

# Work that moves into indirect calls is not fewer triangles.
scene indirect '{work: {triangles: 6, unknown: "triangles"}}'
exits 4 compare --fail-on-more all scene.json indirect.json
shows '^Gate undecided: some triangles are in indirect calls'
exits 4 compare --fail-on-more triangles indirect.json indirect.json
exits 0 compare --json --fail-on-more all indirect.json indirect.json
holds '.counts.triangles.partial and (.counts.pixels.partial | not)'
scene more '{work: {triangles: 7, unknown: "triangles"}}'
exits 3 compare --fail-on-more all indirect.json more.json

# "all" is the counts that the old side has. A count that is named must be on both sides.
recording older.json '{shadow: 1e6}'
exits 0 compare --fail-on-more all older.json scene.json
shows 'old side lacks: workgroups,'
exits 4 compare --fail-on-more all,memory older.json scene.json
exits 4 compare --fail-on-more all scene.json older.json
