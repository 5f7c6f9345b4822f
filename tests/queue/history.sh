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

exits 0 '' run --as real -- sh -c 'pgpu turn; pgpu turn --longest-ms 0.001'
as_pgpu stats --pace --json
holds '.v == 1 and .days == 7 and (.sessions[0] | .as == "real" and .jobs == 3 and .turns == 4 and
    .reported_pct == 75 and .longest_ms.max == 0.001 and (.turn_gap_ms | has("p50", "p90", "max")))'

configure GPU_SLOTS=2
submit measured "$holding" --class bench
await has_started measured
exits 0 '' run -- true
exits 0 '' run -- true
release measured
configure
as_pgpu stats --json
holds "keys == [\"benches\", \"days\", \"killed\", \"v\"] and .killed == [] and (.benches | length == 1) and
    (.benches[0] | .pid == ${wrapper[measured]} and .shared == 2 and .class == \"bench\")"
holds '.benches[0] | keys == (["at", "as", "class", "pid", "ran_ms", "shared", "gpu_busy", "alone",
    "label"] | sort)'

now=$EPOCHSECONDS
# past DAYS_AGO GPU SESSION WAITED_MS WORK_SAMPLES
past() {
    printf '%s\t' $(((now - $1 * 86400) * 1000)) "$2" 0 "$4" 1000 0 0 1 clip "$3" label '' "$5"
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
TZ=UTC as_pgpu stats --json 2>err
holds '.days | length == 3 and map(.day) == (map(.day) | sort) and (.[0] | del(.day) == {held_ms: 1000,
    active_ms: 1000, busy: 100, holds: 2, wait_ms: {p50: 900, p90: 900, max: 900},
    sessions: [{as: "made", held_ms: 1000, share: 100}]} and (.day | test("^\\d{4}-\\d\\d-\\d\\d$")))'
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
