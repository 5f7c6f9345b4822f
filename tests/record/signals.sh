#!/usr/bin/env bash
# A signal reaches the program once, whether it was sent to the command or to its whole group.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

caught() {
    (($(grep -c caught out) == $1))
}

# start SIGNAL [PREFIX]...: the command leads a group.
start() {
    rm -f out stop gpulap.json
    setsid env --default-signal "${@:2}" "$gpulap" record -- "$steps" \
        "on_signal:$(kill -l "$1") [ say:caught ] open pass submit wait say:ready
        until:stop [ sleep_ms:5 ]" >out 2>err &
    leader=$!
    eventually grep -q ready out
}

# finish COUNT
finish() {
    sleep 0.2
    touch stop
    wait "$leader" || true
    caught "$1" || fail "the program did not catch exactly $1 signals"
    read_recording
    frames 1 wait
}

# Stopped, the command hears of the group's signal only after the program has handled it.
for signal in TERM ALRM RTMIN; do
    start "$signal"
    kill -STOP "$leader"
    kill -s "$signal" -- "-$leader"
    eventually caught 1
    kill -CONT "$leader"
    finish 1
done

for signal in TERM ALRM; do
    start "$signal"
    kill -s "$signal" "$leader"
    eventually caught 1
    finish 1
done

# Nothing else in its group answers to the command's name.
start TERM
[[ $(pgrep -g "$leader" -f 'gpulap record') == "$leader" ]] || fail "it has a double"
[[ $(pgrep -g "$leader" gpulap) == "$leader" ]] || fail "it has a namesake"
finish 0

start TERM "$gpulap" run --
kill -STOP "$leader"
kill -TERM -- "-$leader"
eventually caught 1
kill -CONT "$leader"
finish 1
