#!/usr/bin/env bash
# A pipeline whose shader was edited is compared with its former self. The mock's times are exact.
# shellcheck source=tests/vulkan/names/common.sh
source "$(dirname "$0")/common.sh"

on_mock

# script CODE AMOUNT: the second of two namesakes in a group has that code and that much work.
script() {
    echo "open build:0,once build:1,$1
        6 [ submit [ use:0,2000 label:post [ use:0,20 use:1,$2 ] ] wait ]"
}

# edited ROWS RATIO: each of them is paired, and nothing else changed.
edited() {
    jq -e --argjson rows "$1" --argjson ratio "$2" '.added + .removed == [] and
        ([.scopes[] | select(.changed)] | length == $rows and
            all(.changed == "shader" and .name != .old_name and (.ratio - $ratio | fabs) < 0.1))' \
        out >/dev/null || fail "the edit was not judged"
}

# The rows within an edited one are paired too.
record_steps "$(script twice 20)" --every 1 --detail dispatches
mv gpulap.json old.json
record_steps "$(script thrice 20)" --every 1 --detail dispatches
run "$gpulap" compare --json old.json gpulap.json
exited 0
edited 2 1

run "$gpulap" bench --no-queue --rounds 3 --save baseline.json "${steps@Q} '$(script twice 20)'"
exited 0
run "$gpulap" bench --no-queue --rounds 3 --json --fail-above 10% --only main \
    --baseline baseline.json "${steps@Q} '$(script thrice 60)'"
exited 3
edited 1 3
