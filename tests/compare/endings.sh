#!/usr/bin/env bash
# How a bench ends, and that it leaves nothing behind.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# shellcheck disable=SC2016 # The command's shell expands it.
endless='echo $$ >pid; exec bench-pass 1 1000000000 1000'

has_gone() {
    local tries
    for ((tries = 0; tries < 300; tries++)); do
        grep -Eqs '^State:\s+[^Z\t]' "/proc/$(<pid)/status" || return 0
        sleep 0.1
    done
    fail "the program is still running"
}

exits 0 bench --json --rounds 2 --skip 3 --frames 10 "$endless"
holds '.counts.dispatches.new == 10 and (noted("cut-short") | not)'
has_gone
exits 0 bench --json --rounds 1 --duration 100ms "trap '' TERM; $endless"
holds '.frame.new.ns > 0 and (noted("cut-short") | not)'
has_gone

# Each program of a command is ended in its turn, and the next one runs.
for joint in ';' '&&' '&'; do
    exits 0 bench --json --rounds 1 --frames 10 "bench-pass 1 1000000000 $joint bench-pass 1 1000000000; wait"
    holds '.counts.dispatches.new == 20 and pass("part 2").new.frames == 10 and (noted("failed-exit") or noted("cut-short") | not)'
done
refuses 1 'exit status 7' bench --frames 10 'bench-pass 1 1000000000; sh -c "exit 7"'
exits 0 bench --json --rounds 1 --frames 10 'mkfifo never; bench-pass 1 1000000000; read -r line <never'
holds '.stopped == "rounds" and .counts.dispatches.new == 10'

# Time is up: a first round is seen through, and a later one is not.
exits 0 bench --json --max-time 0.001 'bench-pass 1 5' 'bench-pass 1 5'
holds '.stopped == "max-time" and .new.runs == 1'
exits 0 bench --json --max-time 4 "[ -e once ] || { touch once; exec bench-pass 1 5; }; $endless"
holds '.stopped == "max-time" and .new.runs == 1 and .counts.dispatches.new == 5'
has_gone

exits 0 bench --max-time 0.001 'bench-pass 1 5'
shows '^Stopped after .*: --max-time \(0.001 s\) was reached'
exits 0 bench --max-time 5 --check-outputs 'sleep 3; bench-pass 1 5' 'bench-pass 1 5'
shows '^Stopped after .* s of timed runs and .* s of checking runs: (another round would not fit in )?--max-time \(5 s\)'

# A run that gpulap stopped is no failure of the program, even in a baseline, but it passes no gate.
exits 0 bench --json --max-time 1 --save stopped.json "$endless"
shows "gpulap: stopped '.*' after 1[0-9.]+ s; raise --max-time, or .*--frames" err
shows 'wrote the baseline stopped.json' err
holds 'noted("stopped") and (noted("cut-short") or noted("failed-exit") | not)'
exits 4 compare --json --fail-on-more pipelines stopped.json stopped.json
holds '[.summary, .gate_message] | all(test("gpulap stopped the program after 1[0-9.]+ s"))'

# An interruption keeps the whole rounds, but replaces no baseline.
rm once pid
echo earlier >kept.json
"$gpulap" bench --json --no-queue --max-time 300 --save kept.json \
    "[ -e once ] || { touch once; exec bench-pass 1 5; }; $endless" >out 2>err &
until [[ -s pid ]]; do
    kill -0 $! || fail "the bench ended"
    sleep 0.1
done
kill $!
status=0
wait $! || status=$?
((status == 143)) || fail "exit status $status"
holds '.stopped == "interrupted" and .new.runs == 1'
[[ $(<kept.json) == earlier ]] || fail "the baseline was replaced"
has_gone
exits 0 compare --json kept.json.interrupted
holds '.new.runs == 1 and .counts.dispatches.new == 5'

# A crash that the shell hides is not taken for the end that --frames asks for.
crashing='steps "open 3 [ pass:a submit wait ] raise:9" | cat'
PATH=$build/tests/record:$PATH exits 4 bench --frames 9 --fail-on-more dispatches \
    'steps "open 20 [ pass:a submit wait ]"' "$crashing"
shows '^Gate undecided: a recording is cut short'

refuses 1 'exit status 7' bench 'bench-pass 1 5' 'echo the cause; exit 7'
shows '^  the cause' err
refuses 1 'exit status 127' bench ./absent
# shellcheck disable=SC2016 # The command's shell expands it.
refuses 1 'was killed by a signal' bench 'kill -KILL $$'
refuses 1 'nothing was captured' bench --fail-above 5% true true
refuses 1 'cannot write absent/base.json' bench --save absent/base.json 'touch ran'
refuses 1 'cannot read absent.json' bench --baseline absent.json 'touch ran'
[[ ! -e ran ]] || fail "it ran before it found the fault"
refuses 2 'needs a command' bench
refuses 2 'is empty' bench ' '
refuses 2 'a gate needs a second command' bench --fail-above 5% true
refuses 2 'needs seconds' bench --max-time soon true
refuses 2 'no command has \{n\}' bench --sweep n=1,2 true
refuses 2 'over 256 commands' bench --sweep "n=$(seq -s , 200)" '{n}' '{n}'
[[ -z $(ls -A tmp) ]] || fail "it left $(ls -A tmp)"
