#!/usr/bin/env bash
# Who starts when: ranks, sessions, lanes, pauses and separate GPUs.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

submit holder "$holding"
for class in search truth clip test interactive; do
    submit "$class" true --class "$class"
done
expect '[.jobs[].class] == ["clip", "interactive", "clip", "test", "truth", "search"]'
release holder
ends_with 0 search truth clip test interactive
ran_in_order holder interactive clip test truth search

submit a1 "$holding" --as a
for name in a2 b1 b2 c1; do
    submit "$name" true --as "${name:0:1}"
done
release a1
ends_with 0 a2 b1 b2 c1
ran_in_order a1 b1 c1 a2 b2

# A session that has used less time goes first, though it was served last.
configure ORDER=time
submit light "$holding"
release light
used_ms=$("$gpulap" stats --json | jq '.sessions[] | select(.as == "light").ran_ms')
submit heavy "$holding"
await status_is "job(\"heavy\").ran_ms > 4 * $used_ms + 1000"
release heavy
exits 0 '' run --as light -- true
exits 0 '' pause
submit heavy true
submit light true
expect '[.jobs[].as] == ["light", "heavy"]'
configure
submit last true --as light
expect '[.jobs[].as] == ["heavy", "light", "light"]'
exits 0 '' resume
ends_with 0 heavy light last
rm order

configure GPU_SLOTS=2
for name in one two three; do
    submit "$name" "$holding"
done
await_state two running
expect '[.jobs[] | [.state, .position]] == [["running", 0], ["running", 1], ["waiting", 2]]'
expect 'job("three") | .waits_for == "turn" and .ran_ms == null and .since == null'
release two
await has_started three
release one three
configure

submit first "$holding"
await has_started first
exits 0 '' pause
submit second true
release first
expect '.paused and job("second").waits_for == "paused"'
exits 0 '' run --gpu 1 -- pgpu status --json
holds '.gpu == 1 and .paused == false and (.jobs | length == 1)'
! has_started second || fail "a job started in a pause"
exits 0 '' resume
ends_with 0 second

# A stopped waiter holds nobody up, and keeps its place.
stop_outside_the_lock() {
    kill -STOP "$1"
    await is_stopped "$1"
    timeout 5 "$gpulap" status >/dev/null && return
    kill -CONT "$1"
    return 1
}
rm order
submit holder "$holding"
submit stopped true
submit behind true
await stop_outside_the_lock "${wrapper[stopped]}"
expect 'job("stopped").waits_for == "stopped"'
release holder
ends_with 0 behind
kill -CONT "${wrapper[stopped]}"
ends_with 0 stopped
ran_in_order holder behind stopped
