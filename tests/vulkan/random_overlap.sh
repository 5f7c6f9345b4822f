#!/usr/bin/env bash
# Random programs that lack many of their barriers. However their rows are merged, and whichever
# frames are timed, the recording is sound and the rows add up to the same time.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock

settings=('' nvidia)
kinds=('' 'sync2,dynamic')
total='[spans(.cat | IN("compute", "copy", "render", "encoder"))[].args.gpu_ns] | add'

for seed in ${SEEDS:-$(seq 101 104)}; do
    echo "seed $seed"
    MOCK=${settings[seed / 2 % 2]}
    options=${kinds[seed % 2]}
    script=$("$programs/random_script" "$seed" "$options" |
        sed -E '1!d; s/run:(k[0-9],[0-9]*[0-5]) /dispatch:\1 /g')
    script="open:$options $script close"

    record_steps "$script" --detail frame
    whole=$(figure "$total")
    ((whole > 0)) || fail "the submits have no time"
    for detail in spans laps; do
        record_steps "$script" --detail $detail --every 1
        expect "$total" "$whole" frame_count '[12, 12]'
    done
    for choice in '--detail dispatches' '--detail fence' '--every 3 --skip 2'; do
        # shellcheck disable=SC2086
        record_steps "$script" $choice
        expect .complete true
    done
done
