#!/usr/bin/env bash
# A baseline of version 1, from a real bench, reads the same in every release.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

cp "$here/baseline-1.json" base.json
edit() {
    jq "$1" base.json >edited.json
}

exits 0 compare --json base.json
holds '.design == "interleaved" and .new.runs == 5 and .old.device == "NVIDIA H100 80GB HBM3"'
holds 'pass("churn") | .verdict == "slower" and .low > 1.005 and .high < 1.015 and (.old.ns | near(249900))'
holds '.counts.dispatches.new == 200 and .counts.pipelines.change == "same"'
mv out expected
exits 3 compare --fail-above 0.5% base.json
exits 0 compare --fail-above 2% base.json
shows 'apart from warm-up and rare slow frames'

# Reformatted, reordered, and with members that this release does not know.
{ printf '\xEF\xBB\xBF' && jq -S '.later = [{}] | .commands[].runs[].later = 1' base.json | sed 's/$/\r/'; } >saved.json
exits 0 compare --json <(cat saved.json)
cmp out expected

# Two baselines are matched by label, and were not interleaved.
edit '.commands |= reverse'
exits 0 compare --json base.json edited.json
holds '[., .others[]] | length == 2 and all(.old.label == .new.label and .design == "apart" and .frame.verdict == "same")'
edit '.commands |= [.[0] | .label = "other"]'
refuses 1 "no old one is called 'other'" compare base.json edited.json
edit '.commands |= [.[1], (.[0] | .label = "other")]'
refuses 1 "no old one is called 'other'" compare base.json edited.json
edit '.commands[1].label = "other"'
exits 0 compare --json base.json edited.json
holds '.old.label == .new.label and .others[0].new.label == "other"'
edit '.commands[].label = "same"'
exits 0 compare --json edited.json edited.json
holds '[., .others[]] | map(.frame.ratio) == [1, 1]'

edit '.commands[1].runs[].samples[].untimed = 0.3'
exits 4 compare --fail-above 2% edited.json

# A spoiled round is left out, and many take the verdict's place.
edit '.commands[0].runs[2] |= (.shared = true | .samples[].ns *= 2)'
exits 0 compare --json edited.json
holds 'noted("shared") and (pass("churn") | .new.runs == 4 and (.ratio | near(1.01)))'
for condition in shared throttled; do
    edit ".commands[1].runs[0, 1].$condition = true"
    exits 4 compare --json --fail-above 50% edited.json
    holds "pass(\"churn\") | .verdict == \"inconclusive\" and .doubt == \"$condition\""
    exits 0 compare --json --force edited.json
    holds "pass(\"churn\").verdict == \"slower\" and noted(\"$condition\")"
done

# Early stopping, and each further pass, widen the intervals.
width='pass("churn") | .high - .low'
stopped=$(jq '.scopes[0] | .high - .low' expected)
edit '.commands[].stopped_early = false'
exits 0 compare --json edited.json
holds "$width < $stopped"
edit '.scopes += [range(20) | {name: "p\(.)", kind: "compute", parent: 0}] |
    .commands[].runs[].samples |= . + [.[1] + {scope: range(2; 22)}]'
exits 0 compare --json edited.json
holds "$width > $stopped"

# It has no totals. What its quantiles and its warm-up rule out fails, and the rest is undecided.
edit '.commands |= .[:1]'
mv edited.json first.json
against_first() {
    rm -rf now
    runs now "$2" '{frames: 200, device: "NVIDIA H100 80GB HBM3"}'
    exits "$1" compare --json --fail-above 5% first.json now
    holds 'noted("no-totals")'
}
against_first 0 '{churn: 25e4}'
against_first 3 '{churn: 28e4}'
against_first 3 '{churn: (if . % 12 == 5 then 3e6 else 25e4 end)}'
against_first 3 '{churn: (if . < 15 then 3e6 else 25e4 end)}'
against_first 4 '{churn: (if . == 90 then 3e7 else 25e4 end)}'
holds '.frame.doubt == "no-totals" and (.gate_message | test("save it again"))'
edit '.commands[1].runs[].samples[].warm_up = 15'
exits 4 compare --fail-above 5% edited.json
shows 'has a longer warm-up'

damaged() {
    edit "$2"
    refuses 1 "$1" compare edited.json
}
damaged 'version 2, .* newer gpulap' '.v = 2'
damaged '"runs" is too short' '.commands[0].runs = []'
damaged '"ns" must be a number' '.commands[0].runs[0].samples[0].ns = -1'
damaged '"absent" is out of range' '.commands[0].runs[0].samples[0].absent = 2'
damaged '"scope" is out of range' '.commands[0].runs[0].samples[0].scope = 2'
damaged '"scope" comes twice' '.commands[0].runs[0].samples[0].scope = 1'
damaged '"parent" is out of range' '.scopes[0].parent = 1'
damaged '"against" is out of range' '.commands[0].against = 2'
damaged '"quantiles" is too long' '.commands[0].runs[0].samples[0].quantiles += [1]'
damaged '"frames" must be' '.commands[0].runs[0].samples[0].total = {}'
damaged '"label" must be a string' '.commands[0] = 7'
# shellcheck disable=SC2016 # The variable is jq's.
damaged 'nests over 64 deep' '.later = reduce range(70) as $_ (0; [.])'
head -c 3000 base.json >short.json
refuses 1 'JSON is damaged' compare short.json

# with_times OLD NEW: a baseline of one bench, in whose rounds the two commands took these times.
with_times() {
    jq --argjson times "[$1, $2]" '.commands |= [range(2) as $side | .[$side] | .runs |=
        [$times[$side][] as $ns | .[0] | .samples[] |= ((.ns, .quantiles[], .stretches[]) = $ns)] |
        select(.runs != [])]' "$here/baseline-1.json" >timed.json
}

# A change that is measured round by round need not match the two means, and a note then says so.
with_times '[1e5, 1e5, 1e5, 1e5, 2e5, 2e5, 2e5, 9e5]' '[9e5, 1e5, 1e5, 1e5, 2e5, 2e5, 3e5, 2e5]'
exits 0 compare --json timed.json
holds 'noted("paired")'
with_times '[1e5, 2e5]' '[3e5, 2e5]'
exits 0 compare --json timed.json
holds 'noted("paired") | not'

# A time's interval that says nothing gives way to the range of the runs.
with_times '[1e5, 1.04e5]' '[]'
exits 0 compare timed.json
shows '^frame .* — +its runs range from 100 µs to 104 µs'
