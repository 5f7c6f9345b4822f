#!/usr/bin/env bash
# Plugins, scripts, and children.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # Scripts expand their own arguments.
source "$(dirname "$0")/common.sh"

three='open 3 [ pass:three submit wait ]'
five='open 4 [ pass:five submit wait ] pass:five submit'

both_recorded() {
    holds '.complete and ([.parts[].frames.timed] | sort) == [3, 5]
        and passes == {three: 3, five: 5}'
}

unchanged -- "$programs/host" keep "$programs/libsteps_plugin.so" "$five"
frames 5 wait
record -- "$programs/host" close "$programs/libsteps_plugin.so" "$three release" "$five"
exited 0
both_recorded

unchanged -- sh -c '"$0" "$1"; cd /; "$0" "$2"; exit 4' "$steps" "$three" "$five"
both_recorded
record -- sh -c '"$0" "$1" & "$0" "$2"; wait' "$steps" "$three" "$five"
both_recorded

unchanged -- "$steps" "fork [ $three ] $five"
both_recorded

# A child has a copy of frames that are its parent's to send.
unchanged -- "$steps" "$five wait pass:five copy submit map sleep_ms:100
    fork fork [ poll_events ] wait"
frames 6 wait

# A path with a space is preloaded through a link, which a child left behind would miss.
use_copy_in plain
record -- sh -c '("$0" "$1" && "$0" "$2"; echo "ended $?") >child.out 2>child.err &
    until grep -qs ready child.out; do sleep 0.05; done' \
    "$steps" "$three say:ready until:stop [ pass submit wait sleep_ms:10 ]
    5 [ pass submit wait ]" "$five"
exited 0
holds '(.complete | not) and passes.three == 3'
cp gpulap.json kept.json
touch stop
eventually grep -q 'ended 0' child.out
[[ ! -s child.err ]] || fail "the child that was left complained: $(<child.err)"
cmp gpulap.json kept.json
read_recording

# The program never waits for the command. Frames that find the ring full are counted.
record -- sh -c 'kill -STOP $PPID; "$0" "$1"; kill -CONT $PPID' \
    "$steps" 'open 6 [ 20000 [ clear ] pass submit wait ]'
holds '.complete and .frames.dropped > 0 and .frames.timed + .frames.dropped == 6'
