#!/usr/bin/env bash
# Random programs, each of whose rows must have exactly the time that its work took.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock
# Each program cleans up, so what is left is the layer's.
export ASAN_OPTIONS=detect_leaks=1

settings=('' period=40 'uncalibrated,pipelined' no_host_reset nvidia 'nvidia,pipelined')
kinds=('' 'one_queue,sync2,dynamic' 'one_queue,chain12,multiview' 'khr,sync2,pass2')
details=(spans spans laps)

for seed in ${SEEDS:-$(seq 24)}; do
    echo "seed $seed"
    options=${kinds[seed % 4]}
    { read -r script && read -r expected; } < <("$programs/random_script" "$seed" "$options")
    MOCK="${settings[seed / 4 % 6]}"
    record_steps "open:$options $script close" --every 1 --detail "${details[seed % 3]}"
    expect 'rows | map(select(.kind != "group")) | by_path(.gpu.total_ns // 0 | . / 1000)' "$expected.micros" \
        reasons '{}' frame_count "$expected | [.frames, .frames]" counters.dispatches "$expected.dispatches"
done
