#!/usr/bin/env bash
# A recording of a queued program leaves out the frames that a freeze or a turn touched.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# has_timed_frame NAME PATTERN: from that line on. gpulap record adds a suffix until it ends.
has_timed_frame() {
    sed -n "/$2/,\$p" "$1".json* 2>/dev/null | grep -c '"cat":"frame".*"gpu_ns"' >/dev/null
}

# interrupt NAME COMMAND: the command records in NAME.json.
interrupt() {
    submit "$1" "exec $2 >$1.out"
    await has_timed_frame "$1" gpulap
    submit urgent "$holding" --class interactive
    await status_is 'job("urgent").ran_ms >= 500'
    release urgent
    await has_timed_frame "$1" '"reason":"frozen"'
    kill -TERM "${wrapper[$1]}"
    ends_with 143 "$1"
    exits 0 '' report --json "$1".json*
    holds '.frames | .timed > 0 and .timed < .seen'
    holds 'any(.findings[]; .id == "frozen")'
}

printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >one.obj
interrupt paced "'$gpulap' demo --headless --mesh one.obj --size 32x16 --frames 999999999 -o paced.json"

configure PREEMPT=on
interrupt rude "'$gpulap' record -o rude.json -- '$helpers/../../examples/plain' 999999999"
