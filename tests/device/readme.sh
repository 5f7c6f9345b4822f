#!/usr/bin/env bash
# Arguments: README.md's snippet, the program built from it, and the gpulap command.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mark='// gpulap$'
(($(grep -c "$mark" "$1") <= 6)) || fail "more than six lines are marked"
! grep -v "$mark" "$1" | grep -i gpulap || fail "those lines use gpulap, but are not marked"

"$2"
"$3" report --json gpulap.json >report.json
jq -e '.complete and .source == "timestamps" and .frames.seen == 10 and .frames.timed == 10
    and [.scopes[] | [.name, .kind, .gpu.count]] == [["blur", "compute", 10]]' report.json ||
    fail "the recording is wrong: $(<report.json)"
