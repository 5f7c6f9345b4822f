#!/usr/bin/env bash
# Where frames end, without a surface.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

two_submits='pass:first submit pass:second submit'

record_steps "open 10 [ $two_submits wait ]"
frames 10 wait
holds 'passes == {first: 10, second: 10} and numbers == [range(10)] and (finds("frame-rule") | not)'
has err '^10 frames, 10 timed .*a frame ends at a blocking wait'

# Waits and readbacks with no pass before them make no frame.
record_steps "open write submit wait 10 [ $two_submits wait wait ] copy submit map wait print"
frames 10 wait

for polling in spin spin_on_events; do
    record_steps "open 10 [ $two_submits copy submit map $polling print ]"
    frames 10 readback
    has err 'a frame ends at a readback'
done

# The first wait comes after the second submit, and the last has no new work before it.
record_steps 'open 10 [ pass submit_for_index wait_for_previous ] wait'
frames 9 wait
holds 'passes == {advance: 10}'

record_steps 'open 10 [ pass submit ]'
frames 10 submit
holds 'finds("frame-rule") and numbers == [range(10)]'
has err 'a frame ends at a submit'

# A wait that comes once in a long while is no frame's end.
# Dawn lets a program run further ahead than gpulap keeps results for.
if ! on_dawn; then
    record_steps 'open 1100 [ pass submit ] wait'
    frames 1100 submit
    record_steps 'open pass:set_up submit wait 2200 [ pass submit ]'
    holds '.frames.rule == "submit" and .frames.seen > 1200 and finds("frame-rule")
        and passes == {set_up: 1, advance: 2200}'
fi

every_kind="open 4 [ 2 [ $two_submits wait ] copy submit map spin print ]"
record_steps "$every_kind" --frame-on readback
frames 4 readback
record_steps "$every_kind" --frame-on wait
frames 8 wait
record_steps "open 4 [ $two_submits wait ]" --frame-on submit
frames 8 submit
record_steps "$every_kind" --frame-on present
frames 1 exit

# The first frame is put together from its submits.
record_steps 'open 2 [ 3 [ write push:outer pass pop submit ] wait ]' --detail fence
holds '.frames.seen == 2
    and tally(.kind == "submit") == {"submit 1": 2, "submit 2": 2, "submit 3": 2}
    and (.counters[] | select(.name == "dispatches") | .p50 == 3 and .total == 6)'
