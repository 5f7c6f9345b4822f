#!/usr/bin/env bash
# A row finds its former self though its shader, grid or size changed, and is told to have changed.
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/common.sh"

# ran FILE PASSES [SETTINGS]: a recording in which each name is "LABEL|KIND|SHADER|SIZE|WORKGROUPS".
# SIZE is the side of a render pass's attachment, and otherwise that of a workgroup.
ran() {
    recording plain.json "$2" "{frames: 12} + ${3:-"{}"}"
    jq -c '([.[] | select(.cat == "compute").name] | unique) as $names
        | def entry($number; $args): {name: "gpulap_entry", ph: "M", pid: 1, args: ({entry: $number} + $args)};
        [.[0], ($names | to_entries[] | (5 * .key) as $at | (.value | split("|")) as [$_, $kind, $shader, $size]
            | ($kind == "render") as $renders | ($size | tonumber) as $size
            | entry($at + 1; {kind: "shader", id: ($shader * 16), code: "secret source"}),
              entry($at + 2; {kind: "stage", label: "main", parts: [$at + 1]}),
              entry($at + 3; {kind: "pipeline", parts: [$at + 2]} + if $renders then {} else {x: $size, y: 1, z: 1} end),
              entry($at + 4; {kind: "attachment", x: $size, y: $size, z: 1}),
              entry($at + 5; {kind: "setup", parts: [($renders | select(.) | $at + 4), $at + 3]})),
         (.[1:][] | if .cat != "compute" then . else .name as $name | ($name | split("|")) as $parts
            | .name = $parts[0] | .cat = $parts[1]
            | .args += {setup: (5 * ($names | index($name)) + 5), workgroups: ($parts[4] // 0 | tonumber)} end)]' \
        plain.json >"$1"
}

# pairs OLD NEW PAIRS: each is "old name > name: what changed", and then the ratio.
pairs() {
    exits 0 compare --json "$1" "$2"
    jq -r '[(.scopes[] | "\(.old_name) > \(.name): \([.changes[].what] | join(" ")) \(.ratio * 10 | round / 10)"),
        "+\(.added[].name)", "-\(.removed[].name)"] | sort | join("; ")' out >found
    [[ $(<found) == "$3" ]] || fail "the pairs are: $(<found)"
}

# A tuned kernel, whose new second grid has the name of its old first one.
ran old.json '{"sum 64x1x1|dispatches|a|64": 8e6, "sum 32x1x1|dispatches|a|64": 1e6}'
ran tuned.json '{"sum 32x1x1|dispatches|b|128": 4e6, "sum 16x1x1|dispatches|b|128": 2e6}'
pairs old.json tuned.json 'sum 32x1x1 > sum 16x1x1: shader workgroup_size grid 2; sum 64x1x1 > sum 32x1x1: shader workgroup_size grid 0.5'
holds 'pass("sum 16x1x1") | .changed == "shader" and .changes[2] == {what: "grid", old: "32x1x1", new: "16x1x1"}'
told='its shader changed, its workgroup size went from 64x1x1 to 128x1x1, and its grid went from 64x1x1 to 32x1x1'
exits 0 compare --markdown --html page.html old.json tuned.json
shows "$told"
unpack page.html
shows "$told" page.data
exits 3 compare --fail-above 5% --only sum old.json tuned.json
[[ $(tr -s ' \n' ' ' <out) =~ $told ]] || fail "the table does not tell what changed"

# Grids that only change places, or gain another, go by name.
ran swapped.json '{"sum 32x1x1|dispatches|a|64": 1e6, "sum 64x1x1|dispatches|a|64": 8e6}'
pairs old.json swapped.json 'sum 32x1x1 > sum 32x1x1:  1; sum 64x1x1 > sum 64x1x1:  1'
ran more.json '{"sum 128x1x1|dispatches|a|64": 9e6, "sum 64x1x1|dispatches|a|64": 8e6, "sum 32x1x1|dispatches|a|64": 1e6}'
pairs old.json more.json '+sum 128x1x1; sum 32x1x1 > sum 32x1x1:  1; sum 64x1x1 > sum 64x1x1:  1'
holds 'noted("unpaired") | not'

# With fewer grids after the tuning, not even the one of the same name is taken for the same.
ran fewer.json '{"sum 32x1x1|dispatches|b|128": 4e6}'
pairs old.json fewer.json '+sum 32x1x1; -sum 32x1x1; -sum 64x1x1'
holds 'noted("unpaired") and (.added[0] | .old == null and .new.ns == 4e6) and
    [.removed[] | [.old.ns, .new]] == [[8e6, null], [1e6, null]]'
exits 0 compare --html page.html old.json fewer.json
unpack page.html
holds '[.views[0].rows[] | select(.list == "removed").spread | [.old.run_means_ns[], .new]] ==
    [[8e6, null], [1e6, null]]' page.data

# A pass tells of the same, and a label that looks like a grid is only a label.
ran pass.json '{"sum|compute|a|64|64": 2e6, "blur 3x3x1|compute|c|64|1": 1e6}'
ran pass-tuned.json '{"sum|compute|b|128|32": 1e6, "blur 5x5x1|compute|c|64|1": 1e6}'
pairs pass.json pass-tuned.json '+blur 5x5x1; -blur 3x3x1; sum > sum: shader workgroup_size grid 0.5'
holds 'pass("sum").changes[2] | .old == "64 workgroups" and .new == "32 workgroups"'

# A workgroup size that changes without the number of workgroups changes the work.
holds 'noted("invocations-differ") | not'
ran halved.json '{"sum|compute|b|32|64": 1e6, "blur 3x3x1|compute|c|64|1": 1e6}'
exits 0 compare --json pass.json halved.json
holds 'noted("invocations-differ") and (.summary | test("The work differs: .sum. ran fewer invocations.$"))'
exits 0 compare --markdown halved.json pass.json
shows '^\| sum .*slower.* it ran more invocations'
shows 'from 32 invocations to 64, but'

# A new pipeline takes the number of an old one.
ran numbered.json '{"main|compute|a|64": 1e6, "main #2|compute|b|64": 4e6}'
ran renumbered.json '{"main|compute|c|64": 9e6, "main #2|compute|a|64": 1e6, "main #3|compute|b|64": 4e6}'
pairs numbered.json renumbered.json '+main; main #2 > main #3:  1; main > main #2:  1'

# Sizes: of one label, of a label alone, and of a pass that has no other name.
ran small.json '{"shadow|render|a|512": 4e6, "shadow|render|a|64": 1e6, "scene|render|b|800": 1e6, "color 80x80|render|c|80": 1e6}'
ran large.json '{"shadow|render|a|2048": 8e6, "shadow|render|a|64": 1e6, "scene|render|b|1600": 4e6, "color 160x160|render|c|160": 3e6}'
pairs small.json large.json 'color 80x80 > color 160x160: attachment_size 3; scene > scene: attachment_size 4; shadow (512x512) > shadow (2048x2048): attachment_size 2; shadow (64x64) > shadow (64x64):  1'

# Where the sizes do not tally, their sum is compared. So it is with a recording that knows of none.
ran one.json '{"shadow|render|a|512": 10e6}'
ran two.json '{"shadow|render|a|512": 4e6, "shadow|render|a|64": 1e6}'
ran three.json '{"shadow|render|a|400": 8e6, "shadow|render|a|200": 6e6, "shadow|render|a|100": 1e6}'
pairs one.json two.json 'shadow > shadow: attachment_size 0.5'
holds '.scopes[0].changes[0].new == "512x512 + 64x64"'
pairs two.json three.json 'shadow > shadow: attachment_size 3'
jq 'map(select(.name != "gpulap_entry") | del(.args.setup, .args.workgroups))' two.json >earlier.json
pairs two.json earlier.json 'shadow > shadow:  1'

# A frame in which one size has no time adds nothing to the sum.
ran holed.json '{"shadow|render|a|512": (if . == 5 then null else 4e6 end), "shadow|render|a|64": 1e6}'
pairs earlier.json holed.json 'shadow > shadow:  1'
holds '.scopes[0].new | .ns == 5e6 and (.untimed | near(1 / 12))'

# A counter's frames all count, those before it was found and reference frames too.
for frames in 12 100; do
    recording counted.json '{"[\(.)] blur": (if . < 3 then 5e6 else 1e6 end), rest: 1e6}' \
        "{frames: $frames, references: [7], stamp_ns: 1000}"
    exits 0 compare --json counted.json counted.json
    holds "[.scopes[].name] == [\"[#] blur\", \"rest\"] and
        (.scopes[0].new | .absent == 0 and (.ns | near(1e6 + 12e6 / $frames))) and
        (.frame.new.ns - 2e6 - 12e6 / $frames | fabs) < 1"
done
recording short.json '{"[\(.)] blur": 1e6, rest: 1e6}' '{frames: 3}'
exits 0 compare --json short.json counted.json
holds '[.added[].name] == ["[#] blur"] and any(.notes[]; .id == "unpaired" and (.message | test("counter")))'

# earlier_baseline KIND NAME...: one that knows of no traits or places, with a row for each name.
earlier_baseline() {
    jq --arg kind "$1" '.scopes = [$ARGS.positional[] | {name: ., $kind, parent: 0}]
        | .commands |= .[:1] | .commands[].runs[].samples |=
            [.[0], .[1] + {scope: (range($ARGS.positional | length) + 1)}]' \
        --args "${@:2}" <"$here/baseline-1.json" >baseline.json
}

earlier_baseline dispatches 'sum 64x1x1' 'sum 32x1x1'
exits 0 compare --json --force baseline.json tuned.json
holds '[.scopes[] | [.old_name, .name, .changed]] | sort ==
    [["sum 32x1x1", "sum 16x1x1", "grid"], ["sum 64x1x1", "sum 32x1x1", "grid"]]'
earlier_baseline render shadow scene 'color 80x80'
exits 0 compare --json --force baseline.json large.json
holds '.added + .removed == [] and (pass("shadow").new.ns | near(9e6)) and
    pass("scene").changed == null'
earlier_baseline compute 'slice and more' 'post (main and more)'
ran several.json '{"several pipelines, starting with slice|compute|a|64": 1e6,
    "post (several pipelines, starting with main)|compute|b|64": 1e6}'
exits 0 compare --json --force --only '* and more*' baseline.json several.json
holds '(.scopes | length) == 2 and .added + .removed == []'

# A baseline keeps what each row ran, and where, but no source.
exits 0 bench --no-queue --rounds 2 --frames 3 --save saved.json 'bench-pass 1 30'
! grep -q workgroup_size\( saved.json || fail "the baseline holds source"
holds '.commands[0].runs[0].samples[1] | (.shader | test("^[0-9a-f]{16}$")) and .workgroup_size' saved.json
jq '.commands[].runs[].samples[1] += {shader: "0", workgroup_size: "3x1x1"}' saved.json >edited.json
exits 0 compare --json edited.json saved.json
holds '[.scopes[0].changes[] | [.what, .old]] == [["shader", null], ["workgroup_size", "3x1x1"]]'
earlier_baseline dispatches 'sum 32x1x1' 'sum 64x1x1'
jq '.commands[].runs[].samples[1].place = 5' baseline.json >placed.json
exits 0 compare --json --force placed.json tuned.json
holds 'pass("sum 16x1x1").old_name == "sum 32x1x1"'

# Engines label a pass by its target, so the name of its shader stands beside the label.
named() {
    jq '(.[].args | select(.kind == "shader")).label = "kernelBlur"' "$1" >named.json
    mv named.json "$1"
}
ran wide.json '{"merge|render|a|32": 8e6, "first kernelblur|render|b|32": 1e6}'
ran narrow.json '{"merge|render|a|8": 1e6, "first kernelblur|render|b|32": 1e6}'
named wide.json
named narrow.json
exits 0 compare wide.json narrow.json
shows '^merge \[kernelBlur\] got faster'
shows '^merge \[kernelBlur\] +8'
shows '^first kernelblur +1'
exits 0 compare --json wide.json narrow.json
holds '[.scopes[].shader_name] == ["kernelBlur", null]'
jq '.commands[].runs[].samples[1].shader_name = "stir"' saved.json >edited.json
exits 0 bench --no-queue --rounds 2 --frames 3 --baseline edited.json 'bench-pass 1 30'
shows '^churn +[0-9]'
exits 0 compare saved.json edited.json
shows '^churn \[stir\] '
