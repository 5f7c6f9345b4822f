#!/usr/bin/env bash
# Verdicts on recordings whose true times are known.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# One recording a side shows only large changes, and never that there is none.
recording a.json '{blur: 1e6, sort: 2e6, glow: 1e6, gone: 5e5}'
recording b.json '{blur: 2e6, sort: 1e6, glow: 1.05e6, come: 5e5}'
exits 0 compare --json a.json b.json
holds '.v == 1 and .design == "one-run" and noted("one-run") and (.scopes | length) == 3'
holds 'pass("blur") | .verdict == "slower" and (.ratio | near(2)) and .low < 1.85 and .high > 2.15'
holds 'pass("sort") | .verdict == "faster" and (.ratio | near(0.5)) and (.old.ns | near(2e6))'
holds 'pass("glow") | .verdict == "inconclusive" and .doubt == "one-run" and (.reason | test("noise"))'
holds '[.added[].name, .removed[].name] == ["come", "gone"] and .added[0].old == null'
holds '.frame.ratio | near(4.55 / 4.5)'
exits 0 compare --json --allow 1% a.json b.json
holds 'pass("glow").verdict == "slower"'

# Several a side show small ones.
runs old '{blur: 1e6, sort: 2e6}'
runs new '{blur: 1.05e6, sort: 2e6}'
exits 0 compare --json old new
holds '.design == "apart" and .old.runs == 6 and [.scopes[].verdict] == ["slower", "same"]'
exits 0 compare --json --same-within 10% old new
holds 'pass("blur").verdict == "same"'
exits 0 compare --json old b.json
holds '.design == "one-run" and pass("blur").verdict == "slower"'

# The start counts, and so does a change in one phase.
recording cold.json '{blur: (if . < 3 then 9e6 - 2e6 * . else 1e6 end)}'
exits 0 compare --json cold.json a.json
holds '(pass("blur").ratio | near(40 / 58)) and noted("warm-up")'
runs phased '{blur: (if . < 4 then 3e6 else 1e6 end)}'
runs phased-slower '{blur: (if . < 4 then 4e6 else 1e6 end)}'
exits 0 compare --json phased phased-slower
holds 'pass("blur") | .verdict == "slower" and (.ratio | near(1.2))'

# Drift stands in place of a verdict, within a run and across runs.
recording drifting.json '{blur: (1e6 + 2e4 * .)}'
exits 0 compare --json a.json drifting.json
holds 'pass("blur") | .verdict == "inconclusive" and .doubt == "drift"'
mkdir heating
for run in 1 2 3 4 5 6 7 8 9 10; do
    recording "heating/$run.json" "{blur: (1e6 + 2e4 * $run)}" '{frames: 4}'
done
exits 0 compare --json old heating
holds 'pass("blur").doubt == "drift" and noted("drift")'

# Under a coarse clock there is no winner, and a missing time is not zero.
coarse='{resolution_ns: 65536}'
recording rare.json '{tiny: (if . % 4 == 0 then 65536 else 0 end), broken: 1e6, big: 1e7}' "$coarse"
recording often.json '{tiny: (if . % 4 == 0 then 0 else 65536 end), broken: null, big: 1e7}' "$coarse"
exits 0 compare --json rare.json often.json
holds 'pass("tiny") | .doubt == "too-short" and .ratio == null and .new == null'
holds 'pass("broken") | .verdict == "inconclusive" and .ratio == null and .doubt == "unmeasured"'
recording once.json '{blur: 9e6}' '{frames: 1}'
exits 0 compare --json a.json once.json
holds 'pass("blur") | .doubt == "few-frames" and .low == null and (.ratio | near(9))'

# A fence's bounds widen the interval.
for ms in 10 20; do
    recording plain.json "{work: ${ms}e6}" '{detail: "fence", resolution_ns: null}'
    jq 'map(if .args.gpu_ns then .args += {low_ns: (.args.gpu_ns - 1e6), high_ns: (.args.gpu_ns + 1e6)} else . end)' \
        plain.json >"fence-$ms.json"
done
exits 0 compare --json --allow 0% fence-10.json fence-20.json
holds '.frame | (.low | near(19 / 11)) and (.high | near(21 / 9))'

# Like goes only with like.
for other in 'device: "Other GPU"' 'detail: "laps"' 'ended_by: "submit"'; do
    recording other.json '{blur: 2e6}' "{$other}"
    refuses 1 'differ: .*--force' compare a.json other.json
    exits 0 compare --json --force a.json other.json
    holds 'pass("blur").verdict == "slower" and noted("mismatch")'
done
cp other.json new/7.json
refuses 1 '7.json: the methods differ' compare old new
recording other.json '{blur: 2e6}' '{driver: "2.0"}'
exits 0 compare --json a.json other.json
holds 'noted("driver")'

# Files as people save them, and pipes.
exits 0 compare --json a.json b.json
jq .scopes out >expected
{ printf '\xEF\xBB\xBF' && jq '{traceEvents: .}' a.json | sed 's/$/\r/'; } >saved.json
exits 0 compare --json saved.json <(cat b.json)
jq .scopes out | cmp - expected || fail "the saved form gives another result"

# wgpu-profiler's traces have passes, but no frames.
for us in 100 300; do
    jq -n "{traceEvents: [range(20) | {pid: 1, tid: 1, ts: (1000 * .), dur: $us, ph: \"X\", name: \"blur\"}]}" >"$us.json"
done
exits 0 compare --json 100.json 300.json
holds 'pass("blur").verdict == "slower" and .frame.doubt == "unmeasured" and noted("no-frames")'
exits 3 compare --fail-above 50% 100.json 300.json
exits 4 compare --fail-above 50% 100.json 100.json
shows 'a trace has no frames; use --ignore frame'
exits 0 compare --fail-above 50% --ignore frame 100.json 100.json
head -c 900 100.json >torn.json
exits 4 compare --fail-above 50% --ignore frame 100.json torn.json

# Twice the frames, each of half the work, is no gain.
recording halved.json '{blur: 5e5}' '{frames: 80}'
exits 0 compare --json a.json halved.json
holds 'noted("frames-differ") and (pass("blur") | .basis == "run" and (.ratio | near(1)))'

mkdir empty
echo words >words.json
recording none.json '{}' '{frames: 0}'
refuses 1 'cannot read absent.json: No such' compare a.json absent.json
refuses 1 'holds no recording' compare a.json empty
refuses 1 'words.json: it is not JSON' compare words.json a.json
refuses 1 'holds no frame' compare a.json none.json
refuses 2 'takes OLD and NEW' compare
refuses 2 'needs something to be compared with' compare a.json
refuses 2 'percentage such as 5%' compare --fail-above 5 a.json b.json
refuses 2 'with its unit' compare --ignore-below 10 a.json b.json
refuses 2 'a list from' compare --fail-on-more draws,frames a.json b.json
refuses 2 'choose one' compare --json --markdown a.json b.json
refuses 2 'unknown option' compare --fast a.json b.json
