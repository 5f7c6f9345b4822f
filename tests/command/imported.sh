#!/usr/bin/env bash
# wgpu-profiler's traces give what they hold, and nothing that they do not.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"

# Lays out "TS DUR THREAD LABEL" lines as that crate does. Its last event keeps the comma in END when
# the scope after it had no time.
trace() {
    local ts dur thread label lead=''
    printf '{\n"traceEvents": [\n'
    while read -r ts dur thread label; do
        printf '%s{ "pid":4321, "tid":%s, "ts":%s, "dur":%s, "ph":"X", "name":"%s" }' \
            "$lead" "$thread" "$ts" "$dur" "$label"
        lead=$',\n'
    done
    printf '%s\n]\n}\n' "${END-}"
}

# rows JSON: each scope's path, with its p50 or else its reason.
rows() {
    # shellcheck disable=SC2016 # $all is jq's.
    holds '.scopes as $all |
        def full: (if .parent then ($all[.parent] | full) + "/" else "" end) + .name;
        [.scopes[] | {(full): (.gpu.p50_ns // .reason)}] | add == '"$1"
}

refused() {
    "$gpulap" report trace.json >out 2>err && fail "it was read, despite: $1"
    grep -Fq -- "$1" err || fail "no '$1'"
}

two_frames() {
    trace <<'EOF'
5000100.5 900.0000000005 1 rendering
5000110.5 300.25 1 shadows
5000410.75 589.7500000009 1 main, é
5000420 100 1 sky
5001000.5 50 1 blur
5017000 1100 1 rendering
5017000 500.25 1 shadows
5018100 70 1 blur
EOF
}

two_frames >trace.json
report --json trace.json
rows '{"rendering": 900000, "rendering/shadows": 300250, "rendering/main, é": 589750,
       "rendering/main, é/sky": 100000, "blur": 50000}'
holds '.complete and .imported_from == "wgpu-profiler" and .source == "timestamps"'
holds '.scopes[0] | .calls == 2 and .gpu.p95_ns == 1100000 and .gpu.total_ns == 2000000'
holds 'all(.scopes[]; .kind == "unknown" and .source == "imported" and .share == null and .cpu == null)'
holds '[.device, .detail, .sampling, .program, .frames.rule, .frames.gpu, .frames.max_fps] | all(. == null)'
holds '.frames | .seen == 0 and .reason == "no-frames"'
holds '[.findings[].id] == ["imported"]'
cp out plain.json
report trace.json
shows '^wgpu-profiler trace: device and frames unknown$'
shows '^  shadows +unknown +— +2 +300 µs +500 µs'
grep -Eq 'FPS|frame time  ' out && fail "a frame figure was made up"
report --csv trace.json
shows '^shadows,unknown,rendering,1,2,,2,300250,500250,800500,0,'

END=, two_frames >comma.json
jq -S . trace.json >sorted.json
jq '.traceEvents + [{ph: "M", name: "thread_name"}]' trace.json >bare.json
{ printf '\xEF\xBB\xBF' && sed 's/$/\r/' comma.json; } >windows.json
for form in comma sorted bare windows; do
    report --json $form.json
    cmp -s out plain.json || fail "$form.json reads differently"
done

head -n 7 trace.json | report --json -
holds '(.complete | not) and (.scopes | length) == 5'

# Neither another thread's scope nor one that only overlaps is a child.
trace >trace.json <<'EOF'
0 100 1 first
10 20 18446744073709551615 elsewhere
40 20 1 inner
90 30 1 overlapping
EOF
report --json trace.json
rows '{"first": 100000, "elsewhere": 20000, "first/inner": 20000, "overlapping": 30000}'

trace >trace.json <<'EOF'
9000000 1000 1 outer
0 0 1 never written
9000100 -9000100 1 no end
0 9000300 1 no begin
9000400 -20 1 backwards
9000500 0 1 instant
9000600 18000000000000000 1 wrapped
9000700 5 1 sound
EOF
report --json trace.json
rows '{"outer": 1000000, "never written": "zero-stamps", "outer/no end": "missing-stamp",
       "outer/no begin": "missing-stamp", "outer/backwards": "backwards",
       "outer/instant": "below-resolution", "outer/wrapped": "implausible", "outer/sound": 5000}'

# Seconds since 1970 lose their last digits, so the child seems to end after its parent.
trace >trace.json <<'EOF'
1790000000000000 100.13580322265625 1 outer
1790000000000099.3 0.95367431640625 1 last
EOF
report --json trace.json
rows '{"outer": 100136, "outer/last": 954}'
holds '.findings[] | select(.id == "coarse-clock").evidence | contains("238 ns")'

# frames LENGTH
frames() {
    seq 100 | awk -v us="$1" '{ print 1e6 + 9000 * $1, us + $1 % 5, 1, "blur" }' | trace
}
frames 400 >old.json
frames 800 >new.json
"$gpulap" compare old.json new.json >out 2>err || fail "they cannot be compared"
shows 'detail unknown'
shows '^blur .* slower'

trace </dev/null >trace.json
refused 'lacks timestamp features'
for label in 'Some("x")' 'C:\shaders'; do
    printf '1 2 1 fine\n5 2 1 %s\n' "$label" | trace >trace.json
    refused 'does not escape'
    refused 'line 4: '
done
two_frames | jq '.traceEvents[3].cat = "v8"' >trace.json
refused "it began as wgpu-profiler's trace"
two_frames | jq '.traceEvents[].cat = "v8"' >trace.json
refused "not gpulap's or wgpu-profiler's"
seq -f '%g 0 1 deep' 300 | awk '{ $2 = 1000 - 2 * $1; print }' | trace >trace.json
refused 'nest over 256 deep'

# Long labels that differ only where they are cut.
printf -v zeros %0300d 0
printf '%s\n' "5000000 100 1 ${zeros}a$zeros" "5000200 200 1 ${zeros}b$zeros" | trace >trace.json
report --json trace.json
holds '[.scopes[].gpu.p50_ns] == [100000, 200000]'
