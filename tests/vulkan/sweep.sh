#!/usr/bin/env bash
# Which values of a sweep get more rounds. The mock's times are exact, so the answer is too.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock

# sweep RUNS [OPTION]...: the values, from the best down, get those numbers of runs.
sweep() {
    run "$gpulap" bench --json --max-time 300 --sweep n=3000,1000,1002,2000 "${@:2}" \
        "${steps@Q} 'open 4 [ submit [ run:a,{n} ] wait ] close'"
    exited 0
    cp out report.json
    jq -e --argjson runs "$1" '.ranking.values | map(.runs) == $runs and
        map(.label) == ["n=1000", "n=1002", "n=2000", "n=3000"] and
        map(.standing) == ["best", "tied", "slower", "slower"] and
        map(.ns | round) == [1000000, 1002000, 2000000, 3000000]' report.json >/dev/null ||
        fail "the ranking is $(jq -c .ranking report.json)"
}

sweep '[5, 5, 2, 2]'
has out '"stopped": "ranked"'
has out 'n=1000 has the lowest time, at 1.00 ms per frame, but n=1002 is too close to call.'
sweep '[5, 5, 5, 5]' --save baseline.json
sweep '[3, 3, 3, 3]' --rounds 3
