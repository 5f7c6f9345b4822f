#!/usr/bin/env bash
# Giving way in turns, and being frozen for taking none.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# An equal waits for the 3 s hold, and the time that it takes is the first job's frozen time.
submit a "$turning"'; cp "$GPU_QUEUE_FROZEN" frozen'
await_state a running
since=$(jq '.jobs[0].since' out)
submit b "$holding"
await_state b running
expect "job(\"b\").since - $since >= 2999"
expect 'job("a") | .state == "yielded" and .waits_for == "turn" and .since == null'
await status_is 'job("b").ran_ms >= 1000'
release b a
(($(<frozen) >= 1000)) || fail "the frozen file reads $(<frozen)"
grep -q 'frozen or waiting for its turn for' a.err || fail "no note of the frozen time"

# A worse rank never gets a turn, and a better one does, even in the middle of a C program.
submit paced "'$helpers/paced_job' \$0.go >paced.out"
submit worse true --class search
await status_is 'job("paced") | .ran_ms > 3500 and .pace.work_ms > 0'
expect 'job("worse").state == "waiting"'
submit better "$holding" --class interactive
await_state paced yielded
release better paced
ends_with 0 worse
read -r drains frozen_ms <paced.out
((drains >= 1 && drains < 10 && frozen_ms > 0)) || fail "$drains drains and $frozen_ms ms frozen"

# Reports are held to the time that has passed.
exits 0 '' run -- sh -c 'pgpu turn --work-ms=9e9 --longest-ms 9e10 --x; pgpu status --json'
holds '.jobs[0].pace | .work_ms == .turn_gap_ms and .longest_ms == .work_ms'
exits 0 '' run -- sh -c 'pgpu turn --work-ms -1 --longest-ms; pgpu status --json'
holds '.jobs[0].pace | .work_ms == null and .longest_ms == null and .turn_gap_ms > 0'

# A job that is told to end comes out of its turn.
submit yielding "trap 'touch trapped; exit' TERM; $turning"
await test -e yielding.turns
submit urgent "$holding" --class interactive
await_state yielding yielded
kill -TERM "${wrapper[yielding]}"
ends_with 143 yielding
[[ -e trapped ]] || fail "the job did not hear the signal"
release urgent

# Only on request is a job frozen, and then with all of its processes.
submit rude "setsid sleep 600 & echo \$! >child.pid; $holding"'; cp "$GPU_QUEUE_FROZEN" frozen'
await test -s child.pid
submit patient true --class interactive
expect .jobs
ran_ms=$(jq '.jobs[0].ran_ms' out)
await status_is "job(\"rude\").ran_ms > $ran_ms + 2000"
! has_started patient || fail "a job was frozen unasked"
configure PREEMPT=on
submit urgent "$holding" --class interactive
await has_started urgent
expect 'job("rude") | .state == "yielded" and (.why | test("frozen"))'
await is_stopped "$(<child.pid)"
await status_is 'job("urgent").ran_ms >= 200'
release urgent rude
ends_with 0 patient
(($(<frozen) >= 200)) || fail "the frozen file reads $(<frozen)"

# Interactive work that takes no turn loses its rank.
submit hog "$holding" --class interactive
await status_is 'job("hog").rank == 1'
expect 'job("hog") | .ran_ms >= 5000 and .class == "interactive" and (.why | test("unpaced"))'
release hog
