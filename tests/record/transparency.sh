#!/usr/bin/env bash
# A program's device, results and errors are as they would be without gpulap.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

result='copy submit map wait print'

for request in '' default stamps special; do
    unchanged -- "$steps" "open:$request describe 3 [ pass submit wait ] $result release"
    has out '^total 13$'
    frames 3 wait
    holds '.source == "timestamps"'
done
has out '^limits [45] 64$'
has out '^has stamps: 0$'

unchanged -- "$steps" 'open:impossible open pass submit wait'
has out '^my own device 3: .'

for detail in laps frame fence; do
    unchanged --detail $detail -- "$steps" \
        "open describe 3 [ pass submit write:5 pass submit ] $result"
    has out '^total 16$'
done

for stamps in '' $all_stamps; do
    unchanged -- "$steps" "$stamps open:stamps make_stamps
        3 [ pass:before stamped_pass:own submit print_stamps ]"
    has out 'stamps in order'
    lacks out spoiled
    frames 3 wait
    holds '.scopes[] | select(.name == "own") | .gpu.count == 3 and .source == "encoder"'
done

for mistake in 'compute [ dispatch ]' 'pass pop' 'push:open pass' 'pass unended_pass' \
    'compute [ clear ]' 'compute [ push:inside pass ]' 'pass finish_early pass push:late pop' \
    'compute [ finish_early ]'; do
    unchanged -- "$steps" "open pass submit wait $mistake drop_commands
        error_scope [ $mistake drop_commands ] error_scope [ pass submit wait ] $result"
    has out '^error 2: .'
    has out '^scope 2: .'
    has out '^scope 1: $'
    frames 2 wait
done

# wgpu-native aborts at the submit of an invalid encoder. Dawn runs none of it, so it has no time.
if on_dawn; then
    unchanged -- "$steps" "open 3 [ pass submit wait ] pass:refused compute [ dispatch ] submit wait
        pass submit wait $result"
    holds '.frames.seen == 5 and .frames.timed == 4
        and (.scopes[] | select(.name == "refused").gpu) == null'
else
    record -- "$steps" 'open pass submit wait compute [ dispatch ] submit'
    exited 134
    has err 'Error in wgpuQueueSubmit'
fi

# A program that did not ask for timestamps is refused them, though in other words.
record -- "$steps" 'open make_stamps pass submit wait'
has out '^error 2: '
