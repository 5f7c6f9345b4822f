#!/usr/bin/env bash
# The example checks its own answers; this checks its counters and its refusals.
# Arguments: the example, and the command.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../../tests/device/common.sh"
compute=$1 gpulap=$2

# expect FILTER OPTION...: the filter sees each counter's median.
expect() {
    "$compute" -o run.json "${@:2}" >out || fail "it failed with ${*:2}"
    "$gpulap" report --json run.json >report.json
    jq -e ".counters | map({(.name): .p50}) | add | .demand == .matches and $1" report.json ||
        fail "wrong counters with ${*:2}"
}

expect '(.candidates / 1000 | round) == 100 and (.matches / 1000 | round) == 50
    and .overflow == 0' --frames 6
grep -q '^6 answers agree' out || fail "not every answer was checked"
jq -e 'any(.scopes[]; .name == "histogram" and .calls == 6)' report.json || fail "no histogram node"
expect '.matches == 1000000 and .overflow == 999000' --selectivity 1 --capacity 1000 --frames 1
expect '.candidates == 1000000 and .matches == 0' --selectivity 0 --candidates 1 --frames 1

for options in '--selectivity 2' '--candidates 0.01' '--capacity 0' '--frames 1.5' extra; do
    status=0
    # shellcheck disable=SC2086 # An option and its value.
    "$compute" $options 2>err || status=$?
    [[ $status == 2 && $(<err) == Usage:* ]] || fail "$options was not refused"
done
