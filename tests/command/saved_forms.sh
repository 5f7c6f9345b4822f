#!/usr/bin/env bash
# A recording gives the same report however it was saved, and a cut one gives its whole frames.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"

report --json
mv out clean

same() {
    "$@" <gpulap.json >saved.json
    report --json saved.json
    cmp -s out clean || fail "another report after: $*"
}

same jq .
same jq --compact-output --sort-keys --join-output .
same jq '{traceEvents: .}'
same jq '{before: {traceEvents: 1, list: [[], {}]}, traceEvents: ., after: [{name: "gpulap"}]}'
same jq 'map(.args.extra = {name: "x", gpu_ns: [1]} | .note = {args: {gpu_ns: 1}})'
same jq '.[:3] + [{name: "my marker", cat: "mine", ph: "i", ts: 5}] + .[3:]'
same sed 's/$/\r/'
same sed '1s/^/\xEF\xBB\xBF/'
same sed 's/"gpu_ns":300000/"gpu_ns":3e5/; s/"cpu_ns":4000/"cpu_ns":4000.0/'
same sed '/gpulap_end/s/$/,/'

report --json - <gpulap.json
cmp -s out clean || fail "another report from standard input"
cp -- gpulap.json --csv
report --json -- --csv
cmp -s out clean || fail "another report from a file named like an option"

two_frames() {
    report --json cut.json
    holds '(.complete | not) and .frames.seen == 2 and .findings[0].id == "truncated"'
    holds '.scopes[1].gpu.total_ns == 400000'
}

head -n 18 gpulap.json >cut.json
two_frames
echo ']' >>cut.json
two_frames
head -n 18 gpulap.json | head -c -8 >cut.json
two_frames
head -c 300000 /dev/zero >>cut.json
two_frames
(head -n 18 gpulap.json | head -c -8 && echo) >cut.json
two_frames
(echo '{"traceEvents":' && head -n 18 gpulap.json) >cut.json
two_frames

report cut.json
shows '^2 frames \(truncated\)'
report --csv cut.json
grep -q truncated err || fail "CSV from a cut file came with no warning"
