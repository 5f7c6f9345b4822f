#!/usr/bin/env bash
# Work that was left undone, or done beside another program, is not fast work.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

gate=(compare --json --fail-above 5%)
runs old '{blur: 1e6}' '{state: {validation_errors: 0, memory_errors: 0, sharing: "alone"}}'
runs quick '{blur: 1e5}'
exits 0 "${gate[@]}" old quick
holds '.frame.verdict == "faster" and noted("unwatched")'

# broken NAME SETTINGS WORDS
broken() {
    cp -r quick "$1"
    recording "$1/3.json" '{blur: 1e5}' "{frames: 12} + $2"
    exits 4 "${gate[@]}" old "$1"
    holds "[.frame, .scopes[]] | all(.verdict == \"inconclusive\" and .doubt == \"broken\")"
    holds "[.summary, .gate_message] | all(test(\"$3\"))"
    exits 4 compare --fail-on-more all old "$1"
}
broken invalid '{state: {validation_errors: 2, memory_errors: 0, first_error: "wrong usage."}}' 'errors: wrong usage[.]?$'
broken starved '{state: {validation_errors: 0, memory_errors: 1}}' 'new WebGPU errors'
broken lost '{state: {device_lost: true}}' 'cut short'
broken failed '{exit: {status: 7}}' 'the program failed'
broken crashed '{exit: {signal: 11}, state: {window_ended: true}}' 'the program failed'
exits 4 "${gate[@]}" --force old invalid

# An error that the old side has too is not new. Nor is it a failure to end a program whose frames
# are all recorded.
exits 0 "${gate[@]}" invalid invalid
holds 'noted("errors")'
runs other '{blur: 1e5}' '{state: {validation_errors: 1, memory_errors: 0, first_error: "wrong size"}}'
exits 4 "${gate[@]}" invalid other
runs ended '{blur: 1e6}' '{exit: {signal: 2}, state: {window_ended: true}}'
exits 0 "${gate[@]}" old ended

# A recording knows whether its GPU was shared.
exits 0 "${gate[@]}" old old
holds 'noted("unwatched") | not'
runs shared '{blur: 2e6}' '{state: {sharing: "shared"}}'
exits 4 "${gate[@]}" old shared
holds '.frame.doubt == "shared"'
cp -r old once
cp shared/1.json once
exits 0 "${gate[@]}" old once
holds 'noted("shared") and .frame.new.runs == 5 and .frame.verdict == "same"'

# An interval that says nothing is not shown.
mkdir wild
recording wild/1.json '{blur: 1e5}'
recording wild/2.json '{blur: 9e6}'
exits 0 compare --json wild wild
holds '(.frame | .low == null and .high == null and .doubt == "noise") and (noted("not-interleaved") | not)'
exits 4 compare --fail-above 5% wild wild
shows '^Gate undecided: blur measured \+0.00%, but there are too few runs to be sure'
recording wild/2.json '{blur: 1.03e5}'
exits 0 compare wild/1.json wild/2.json
shows 'The intervals'

# Short of memory, it judges every pass or none. A sanitizer cannot run under such a limit.
if (ulimit -v 200000 && "$gpulap" --version) &>/dev/null; then
    recording many.json '[range(3000) | {"pass \(.)": 1e5}] | add' '{frames: 3}'
    for ((kibibytes = 4000; kibibytes <= 20000; kibibytes += 250)); do
        if (ulimit -v $kibibytes && exec "$gpulap" compare --json --fail-above 50% many.json many.json) >out 2>err; then
            holds '.scopes | length == 3000'
        fi
    done 2>/dev/null
fi
