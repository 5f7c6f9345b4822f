#!/usr/bin/env bash
# Which frames are timed, and at what detail.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# Until the first wait, these two look alike.
for rule in wait submit; do
    frame='pass submit'
    [[ $rule == submit ]] || frame='3 [ pass submit ] wait'
    script="open 24 [ $frame ] write"

    record_steps "$script" --skip 20
    frames 4 $rule
    holds 'numbers == [20, 21, 22, 23]'
    record_steps "$script" --frames 2
    frames 2 $rule
    holds 'numbers == [0, 1]'
    record_steps "$script" --skip 1 --frames 1
    frames 1 $rule
    holds 'numbers == [1]'

    record_steps "$script" --every 4
    holds '.frames.seen == 24 and .frames.timed == 6 and [numbers[] / 4 | floor] == [range(6)]'
    has err '6 of 24 frames \(25%\)'
    record_steps "$script" --every 4 --skip 2 --frames 8
    holds '.frames.seen == 8 and .frames.timed == 2 and all(numbers[]; 2 <= . and . < 10)'

    record_steps "$script" --overhead 1%
    holds '.frames.seen == 24 and 0 < .frames.timed and .frames.timed < 24
        and .sampling.overhead_budget == 0.01 and .sampling.overhead_estimate_high > 0'
    has err 'The overhead of timing is estimated'

    record_steps "open 3 [ $frame ] sleep_ms:600 20 [ $frame ]" --skip 1 --duration 500ms
    holds '.complete and numbers[0] == 1 and .frames.seen <= 3'
    record_steps "$script" --duration 1h
    frames 24 $rule
done

# What follows the last pass is no frame, whether or not sampling would have picked it.
for every in 2 3 4 5; do
    record_steps 'open 20 [ pass submit wait ] copy submit map wait' --every $every
    holds '.frames.seen == 20'
done

# Loading is no part of the duration.
record_steps 'open sleep_ms:3100 2 [ compute submit wait ]' --duration 3s
frames 2 wait

record_steps "open 50 [ $(printf 'pass:%s submit wait ' a b c d) ]" --every 4
holds '.frames.timed == 50 and (passes | keys == ["a", "b", "c", "d"])'

# A budget gives up detail unless that was chosen.
many_passes='open 20 [ 30 [ compute ] submit wait ]'
record_steps "$many_passes" --overhead 0.001%
holds '.detail == "laps" and finds("fallback")'
record_steps "$many_passes" --overhead 0.001% --detail spans
holds '.detail == "spans"'

# The submits of the first frame say nothing of what whole frames can afford.
record_steps 'open 12 [ 20 [ compute ] submit ] wait 12 [ compute submit sleep_ms:30 wait ]' \
    --overhead 0.1%
holds '.detail == "spans" and .frames.timed > 0'

# Work that was encoded before its frame was picked has no stamps, so that frame is passed over.
record_steps 'open pass 40 [ swap_encoders pass swap_encoders submit swap_encoders wait ]' --every 4
holds '.frames.seen == 40 and .frames.timed >= 5
    and all(.scopes[] | select(.kind == "compute"); .unmeasured == 0)'

script='open 5 [ pass:a pass:b submit wait ]'
for method in spans:pass laps:lap frame:encoder fence:fence; do
    record_steps "$script" --detail "${method%:*}"
    holds ".detail == \"${method%:*}\" and .frames.seen == 5 and passes == {a: 5, b: 5}
        and any(.scopes[]; .source == \"${method#*:}\" and .calls == 5)"
    # A fence cannot time work as short as this on every run.
    [[ $method == fence:* ]] || frames 5 wait
done
