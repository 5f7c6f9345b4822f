#!/usr/bin/env bash
# gpulap stats, on jobs that ran and on a made-up history.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 '' stats --json
holds '.jobs == 0 and .wait_ms == null and .sessions == []'

exits 0 '' run --as real -- sh -c 'pgpu turn --work-ms 0.002; pgpu turn --work-ms 0.004' $'a\tb\nc'
exits 1 '' run --as real -- false
exits 0 '' stats --json --pace
holds '.jobs == 2 and .failed == 1 and .turns == 2 and .sessions[0].as == "real"'
holds '.work_ms == {count: 2, p50: 0.002, p90: 0.004, max: 0.004} and .longest_ms == null'

# past DAYS_AGO GPU SESSION WAITED_MS WORK_SAMPLES
past() {
    printf '%s\t' $(((EPOCHSECONDS - $1 * 86400) * 1000)) "$2" 0 "$4" 1000 0 0 1 clip "$3" label '' "$5"
    echo
}
# The median of these jobs' medians is 90 ms, and that of their turns is 10.
{
    past 0 0 made 10 '10000:98 '
    past 1 0 made 20 '90000:1 '
    past 2 0 made 900 '90000:1 '
    past 9 0 old 5 ''
    past 0 1 elsewhere 5 ''
    printf 'a damaged line\n1\t2\t3'
} >state/gpulap/history.tsv
exits 0 'damaged lines left out of the history: 2' stats --json --pace
holds '.jobs == 3 and .ran_ms == 3000 and .gave_way == 3 and [.sessions[].as] == ["made"]'
holds '.work_ms == {count: 100, p50: 10, p90: 10, max: 90}'
holds '.wait_ms == {count: 3, p50: 20, p90: 900, max: 900}'
exits 0 damaged stats --json --days 10
holds '[.sessions[].as] == ["made", "old"]'
exits 0 damaged stats --json --gpu 1
holds '[.sessions[].as] == ["elsewhere"]'
exits 0 damaged stats
grep -Eq '^made +3 +0 +3.0 s +3 +20 ms +900 ms +900 ms$' out || fail "the table"

# A full history is set aside, and still read.
printf '\n%17000000s\n' x >>state/gpulap/history.tsv
exits 0 '' run -- true
exits 0 '' run -- true
(($(wc -l <state/gpulap/history.tsv) == 1)) || fail "the history was not set aside"
exits 0 damaged stats --json
holds '.jobs == 5'
