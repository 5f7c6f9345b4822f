#!/usr/bin/env bash
# A job keeps its terminal: its input, Ctrl-Z and Ctrl-C.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mkfifo keys
SHELL=/bin/sh HISTFILE='' env --default-signal script -qec 'bash --norc -i' /dev/null <keys >screen.err &
exec 7>keys

cat >job <<'END'
trap 'echo >>interrupts' INT
echo $$ >job.pid
read -r line </dev/tty && echo "$line" >typed
until [[ -e job.go ]]; do sleep 0.02; done
END
echo "'$gpulap' run --class clip -- bash job" >&7
await test -s job.pid
echo hello >&7
await grep -qs hello typed

printf '\032' >&7
await status_is '.jobs[0] | .state == "running" and (.why // "" | test("stopped"))'
await is_stopped "$(<job.pid)"
echo fg >&7
await status_is '.jobs[0].frozen_ms > 0'

printf '\003' >&7
await status_is '.jobs == []'
(($(wc -l <interrupts) == 1)) || fail "the job did not get Ctrl-C exactly once"
echo 'echo $? >status; exit' >&7
await test -s status
(($(<status) == 130)) || fail "exit status $(<status)"
