#!/usr/bin/env bash
# What the table, JSON and CSV say.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"

report --json
holds '.v == 1 and .complete and .source == "timestamps" and .graphs == []'
holds '.frames | .seen == 4 and .timed == 3 and .dropped == 0 and .reason == "backwards"'
holds '.frames | .gpu.p50_ns == 300000 and .gpu.p95_ns == 400000 and (.max_fps | floor) == 3333'
holds '[.scopes[] | [.name, .kind, .calls, .parent]] == [["post", "group", 4, null],
    ["blur", "compute", 4, 0], ["tone map", "render", 4, null], ["upload", "copy", 4, null],
    ["update", "cpu", 4, null]]'
holds '.scopes[1].gpu | [.count, .p50_ns, .p95_ns, .total_ns] == [4, 200000, 400000, 1000000]'
holds '.scopes[1].share * 3 | . > 1.9999 and . < 2.0001'
holds '.scopes[2] | .gpu.count == 3 and .unmeasured == 1 and .reason == "backwards"'
holds '.scopes[3] | .gpu == null and .share == null and .cpu.p50_ns == 2000'
holds '.scopes[4] | .gpu == null and .cpu.p50_ns == 51000 and .cpu.total_ns == 206000'
holds '.counters == [{name: "particles", part: 0, count: 4, latest: 30.5, p50: 10.5, p95: 30.5, total: 62}]'
holds '[.findings[].id] == ["backwards"]'

report
shows '^4 frames, 3 timed by timestamps .*1 untimed because the timestamps run backwards'
shows '^GPU time is 300 µs per frame .*enough for 3333 FPS$'
shows '^  blur +compute +66\.7% +4 +200 µs +400 µs +█·█·█·█·$'
shows '^tone map .* 1 untimed: the timestamps run backwards$'
shows '^upload +copy +— +4 +— +— +the device has no timestamps between passes; CPU p50 2\.00 µs$'
shows '^update +cpu +4 +51\.0 µs +53\.0 µs'
shows '^particles +4 +10\.5 +30\.5 +total 62$'
mv out table
LC_ALL=C report
cmp -s out table || fail "the table depends on the locale"

report --csv
shows '^name,kind,parent,depth,calls,share,gpu_count,gpu_p50_ns,'
shows '^blur,compute,post,1,4,0\.666667,4,200000,400000,1000000,4,4000,4000,16000,,,,,pass,,0,{8}$'
shows '^upload,copy,,0,4,,0,,,,4,2000,2000,8000,,,,,none,no-encoder-stamps,0,{8}$'
grep -q backwards err || fail "CSV came without its notes"

# Fence times are estimates, with their bounds.
edit_events 'if .args.detail then .args.detail = "fence" else . end | if .args.gpu_ns
    then .args += {low_ns: (.args.gpu_ns - 20000), high_ns: (.args.gpu_ns + 20000)} else . end'
report --json edited.json
holds '.source == "fence" and (.frames.max_fps | round) == 3125'
holds '.scopes[1].gpu | .estimate and [.p50_low_ns, .p50_high_ns] == [180000, 220000]'
report edited.json
shows '^  blur +compute +~66\.7% +4 +180–220 µs +380–420 µs'
shows 'enough for at least 3125 FPS$'
report --csv edited.json
shows ',180000,220000,380000,420000,'

# Under a coarse clock, a pass that reads one step in 12 calls of 16 has a mean and no percentile.
jq '.[0] as $head | [$head, (range(16) as $n | (if $n % 4 == 0
        then {reason: "below-resolution"} else {gpu_ns: 65536} end) as $time |
    {name: "tiny", cat: "compute", pid: 2, args: ({frame: $n, source: "pass", cpu_ns: 0} + $time)},
    {cat: "frame", pid: 1, args: ({frame: $n, spans: 1, detail: "spans", cpu_ns: 1000000} + $time)}),
    (.[-1] | .args.resolution_ns = 65536)] | .[0].args.cpu_resolution_ns = 100000' gpulap.json >edited.json
report --json edited.json
holds '.scopes[0] | .gpu == null and .gpu_mean == {count: 16, ns: 49152, low_ns: 31441, high_ns: 60310}'
holds '.scopes[0].cpu_mean.ns == null and .frames.gpu_mean.ns == 49152'
report edited.json
shows '^tiny +compute +~100.0% +16 +— +— +mean 49.2 µs \(95%: 31.4–60.3 µs\)$'
shows '^GPU time is ~49.2 µs per frame \(mean\), enough for at least 16580 FPS$'
report --csv edited.json
shows '^tiny,compute,,0,16,1,0,,,,.*,16,49152,31441,60310,16,,0,[0-9]+$'

edit_events 'if .name == "gpulap" then .args.software = true
    elif .name == "blur" then .cat = "dispatches" | .args.source = "in-pass"
    elif .name == "upload" then .args.reason = "from-a-later-release" else . end'
report edited.json
shows '^Example GPU, Vulkan, a software device$'
shows '^  blur +dispatches† '
shows '^† Timing this row can change how long its work takes'
shows '^upload .* only a newer gpulap knows'

# Labels stay text.
label='=SUM(1,\"2\")\u001b[2J\n\u009b\u202e日本'
edit_events "if .name == \"blur\" then .name = \"$label\"
    elif .name == \"gpulap\" then .args.device = \"$label\" else . end"
report --json edited.json
holds ".scopes[1].name == \"$label\""
report edited.json
grep -Fq '  =SUM(1,"2")\x1b[2J\x0a\u{9b}\u{202e}日本  compute' out || fail "the label is not escaped"
! grep -q $'\e' out || fail "an escape reached the terminal"
report --csv edited.json
shows "^\"'=SUM\\(1,\"\"2\"\"\\)"'\\x1b\[2J$'
grep -Fq '\u{9b}\u{202e}日本",compute' out || fail "the label is not escaped in CSV"

# A program that ended before its first frame.
edit_events 'select(.ph == "M")'
report --json edited.json
holds '.complete and .frames.seen == 0 and .frames.gpu == null and .frames.max_fps == null'
report edited.json
shows '^0 frames'
