#!/usr/bin/env bash
# Arguments: the frame loop example, and the gpulap command.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
export LSAN_OPTIONS=detect_leaks=0 # The driver is unloaded before its globals are looked for.

"$1" 10
"$2" report --json gpulap.json >report.json
jq -e '.complete and .source == "timestamps" and .frames.seen == 10 and .frames.timed == 10
    and [.scopes[] | [.name, .kind, .gpu.count]] == [["blur", "compute", 10]]' report.json ||
    fail "the recording is wrong: $(<report.json)"

rm gpulap.json
mkdir gpulap.json
! "$1" 10 2>err || fail "it succeeded with nowhere to record"
grep -q 'gpulap.json' err || fail "it did not say why it failed: $(<err)"
