#!/usr/bin/env bash
# Awkward use of devices and encoders.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

result='copy submit map wait print'

unchanged -- "$steps" "open 5 [ pass:dropped drop_encoder pass:finished drop_commands
    pass:early swap_encoders pass:late submit swap_encoders submit_for_index [ pass:between submit ]
    wait ] $result pass:leaked leak_encoder release"
frames 5 wait
holds 'passes == {early: 5, late: 5, between: 5} and (finds("encoders-abandoned") | not)'

record_steps 'open 1100 [ pass:dropped drop_encoder pass:finished drop_commands ] pass submit wait'
frames 1 wait

# Past the limits, what is missing is counted.
record_steps 'open 1100 [ compute leak_encoder ] pass submit wait'
holds '.frames.seen == 1 and .frames.timed == 0 and finds("spans-skipped")'
record_steps 'open 41000 [ write ] pass submit wait'
holds '.frames.timed == 1 and finds("spans-skipped") and counters["uploaded bytes"] == 164000'

unchanged -- "$steps" "open 2 [ 3000 [ pass ] submit wait ] $result"
frames 2 wait
holds '.scopes[0] | .calls == 6000 and .unmeasured == 0'

# Another thread's wait may end a frame, so only the passes can be counted.
unchanged -- "$steps" "open:special pass:set_up submit wait threads:4 [ 50 [ pass submit wait ] ] $result"
holds '.complete and passes == {set_up: 1, advance: 200} and .frames.timed == .frames.seen'
# It may do so in the middle of a submit, which then makes no empty frame.
for rule in '' --frame-on=submit; do
    record_steps 'open:special threads:4 [ 1500 [ pass submit wait ] ]' ${rule:+"$rule"}
    lacks gpulap.json '"cat":"frame".*"ended_by":"(wait|submit)".*"reason":"no-work"'
done

unchanged -- "$steps" "open open open 4 [ use:0 pass:a submit wait use:2 pass:b submit ] release
    use:0 pass:a submit wait $result"
holds '.complete and [.parts[].frames | [.timed, .rule]] == [[5, "wait"], [4, "submit"]]
    and [.scopes[] | select(.kind == "compute") | [.name, .part]] == [["a", 0], ["b", 1]]'
has err '^Part 1 of 2: steps[a-z_]* on '
has err '^Part 2 of 2: steps[a-z_]* on '
run "$gpulap" report --csv
has out '^a,compute,,0,5,.*,pass,,0,'
has out '^b,compute,,0,4,.*,pass,,1,'

# The program's other objects outlive its device.
for ending in destroy release; do
    unchanged -- "$steps" "open 3 [ pass submit wait ] pass submit pass $ending pass drop_commands"
    frames 4 wait
done
unchanged -- "$steps" 'open pass submit wait pass submit_for_index [ release ] say:last'
holds '.complete'
