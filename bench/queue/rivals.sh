#!/usr/bin/env bash
# Usage: bench/queue/rivals.sh BUILD_DIR [CASE]...
# How often gpulap record says `shared` beside each kind of neighbour, on an otherwise idle GPU.
# BENCH_ROUNDS is the number of runs of each case. BENCH_TRIAL=1 only checks that each case runs.
set -euo pipefail
export LC_ALL=C

build=$(realpath "${1:?name the build folder}")
shift
gpulap=$build/bin/gpulap frames=$build/bench/bench-frames
scratch=$(mktemp -d)
neighbour=
trap 'dismiss; rm -rf "$scratch"' EXIT

rounds=${BENCH_ROUNDS:-10} seconds=1.6 light=4 heavy=2000
[[ ! ${BENCH_TRIAL:-} ]] || rounds=1 seconds=0.02 heavy=4

part_of_run() {
    awk "BEGIN { print $1 * $seconds }"
}

start_neighbour() {
    "$frames" none "$heavy" 3600 /dev/null >/dev/null &
    neighbour=$!
    sleep "$(part_of_run 0.8)"
}

dismiss() {
    [[ $neighbour ]] || return 0
    kill -KILL "$neighbour"
    wait "$neighbour" 2>/dev/null || true
    neighbour=
}

# record SECONDS [STEPS]
record() {
    "$gpulap" record -o "$scratch/run.json" -- "$frames" none "${2:-$light}" "$1" /dev/null \
        >/dev/null 2>"$scratch/table" || { cat "$scratch/table" >&2 && return 1; }
}

# A new process, at work for a third of the run.
visit() {
    sleep "$(part_of_run 0.4)"
    "$frames" none "$heavy" "$(part_of_run 0.3)" /dev/null >/dev/null
}

# The neighbour that was there already, at work for as long.
burst() {
    sleep "$(part_of_run 0.6)"
    kill -CONT "$neighbour"
    sleep "$(part_of_run 0.45)"
    kill -STOP "$neighbour"
}

beside() {
    "$1" &
    local beside=$!
    record "$seconds"
    wait "$beside"
}

with_child() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    "$gpulap" record -o "$scratch/run.json" -- sh -c \
        'LD_PRELOAD= "$0" none "$1" "$3" /dev/null & "$0" none "$2" "$3" /dev/null; wait' \
        "$frames" "$heavy" "$light" "$seconds" >/dev/null 2>"$scratch/table"
}

# tally WANTED DESCRIPTION COMMAND...
tally() {
    local round
    for ((round = 0; round < rounds; round++)); do
        "${@:3}"
        "$gpulap" report --json "$scratch/run.json"
    done >"$scratch/reports"
    jq -rs --arg wanted "$1" --arg case "$2" '
        def count(wanted): map(select(wanted)) | length;
        "  shared in \(count(any(.findings[]; .id == "shared"))) of \(length), " +
        "named in \(count(.device.rivals)), not checked in \(count(.device.sharing == "unchecked"))" +
        " (target: \($wanted)): \($case)"' "$scratch/reports"
}

# tally_kernel WANTED DESCRIPTION
tally_kernel() {
    local round
    for ((round = 0; round < rounds; round++)); do
        "$build/bench/bench-shared_kernel"
    done >"$scratch/kernels"
    echo "  shared in $(grep -c shared "$scratch/kernels") of $rounds," \
        "not checked in $(grep -c unchecked "$scratch/kernels") (target: $1): $2"
}

echo "Runs in which gpulap found the GPU shared; of record on the light frame, unless stated"
(($#)) || set -- alone rival short visitor idle burst desktop child kernel kernel-rival
for case; do
    case $case in
    rival | short | kernel-rival) start_neighbour ;;
    idle | burst) start_neighbour && kill -STOP "$neighbour" ;;
    desktop) "$build/bench/bench-desktop" & neighbour=$! ;;
    esac
    sleep "$(part_of_run 0.4)"
    case $case in
    alone) tally none "no neighbour" record "$seconds" ;;
    rival) tally all "a rival throughout" record "$seconds" ;;
    short) tally all "a rival, and a very short run" record "$(part_of_run 0.05)" ;;
    visitor) tally all "a rival that comes and goes" beside visit ;;
    idle) tally none "a neighbour that holds the GPU open" record "$seconds" ;;
    burst) tally all "that neighbour, at work for a while" beside burst ;;
    desktop) tally none "a neighbour with one small pass 60 times a second" record "$seconds" ;;
    child) tally none "the program's own child, unrecorded and at work" with_child ;;
    kernel) tally_kernel none "gpulap_time_kernel, with no neighbour" ;;
    kernel-rival) tally_kernel all "gpulap_time_kernel, with a rival" ;;
    *) echo "No such case: $case" >&2 && exit 2 ;;
    esac
    dismiss
done
