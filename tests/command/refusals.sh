#!/usr/bin/env bash
# Bad usage and other files get a message that names the cause, and no report.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"

# refused STATUS TEXT ARGUMENT...
refused() {
    local expected=$1 text=$2 status=0
    shift 2
    "$gpulap" "$@" >out 2>err || status=$?
    ((status == expected)) || fail "exit status $status, not $expected, from: $*"
    grep -Fq -- "$text" err || fail "no '$text' from: $*"
    [[ ! -s out ]] || fail "output from: $*"
}

# unreadable TEXT COMMAND...: the command makes a file from the recording.
unreadable() {
    "${@:2}" <gpulap.json >other
    refused 1 "$1" report other
}

refused 2 'Usage: gpulap COMMAND'
refused 2 "unknown command 'repor\\x1b'" $'repor\e'
refused 2 "unknown option '--xml'" report --xml
refused 2 "unknown option '-x'" report -xh
refused 2 'choose one of' report --json --csv
refused 2 'one recording, not 2' report a b
refused 1 'cannot read missing.json: No such file' report missing.json
refused 1 'Is a directory' report .
"$gpulap" report >/dev/full 2>err && fail "success with nowhere to write"
grep -q 'cannot write' err || fail "a failed write went unmentioned"

unreadable 'it is empty' true
unreadable 'it holds no JSON' echo
unreadable 'it is not JSON' echo 'name,time'
unreadable 'it is not JSON' head -c 100 /dev/zero
unreadable 'gzip' gzip
unreadable 'UTF-16' iconv -f UTF-8 -t UTF-16
unreadable 'UTF-16' iconv -f UTF-8 -t UTF-16BE
unreadable 'it is the output of --json' "$gpulap" report --json
unreadable 'it is the output of --json' "$gpulap" compare --json gpulap.json gpulap.json
unreadable 'it is a web page' "$gpulap" report --html -
unreadable 'it is a program' cat "$gpulap"
unreadable 'it is a program' echo '#!/bin/sh'
unreadable 'not a list of trace events' echo '{"v": 1}'
unreadable 'not a list of trace events' echo '[1, 2]'
unreadable 'not a list of trace events' echo '[{"id": 1}]'
unreadable 'not a list of trace events' jq -c '.[]'
unreadable 'list of events is empty' echo '{"traceEvents": []}'
unreadable "a trace, but not gpulap's" jq '.[1:]'
unreadable 'cut off before its first event' head -c 40
unreadable 'version 2, and this gpulap reads up to version 1' jq '.[0].args.version = 2'
unreadable 'line 33: more follows the end' cat - gpulap.json
unreadable 'a second recording begins' jq '. + .'
unreadable 'line 11: the JSON is damaged' sed '11s/:/;/'
unreadable 'line 8: "spans" is not the number' sed 5d
unreadable 'line 23: "frame" is out of order' sed '17,23s/"frame":2/"frame":1/'
unreadable 'line 4: "gpu_ns" must be a number' sed '4s/"gpu_ns":/&-/'
unreadable '"gpu_ns" must be above 0' jq '.[2].args.gpu_ns = 0'
unreadable '"gpu_ns" must be a whole number' jq '.[2].args.gpu_ns = 1e300'
unreadable '"parent" is not an earlier span' jq '.[2].args.parent = 1'
unreadable '"name" must be a string' jq '.[2].name = 7'
unreadable 'over 256 spans deep' jq '.[:2] + [.[2] + {args: (.[2].args + {parent: range(300)})}]'
unreadable 'more than 64 levels' jq '.[2].extra = last(limit(70; 0 | recurse([.])))'
unreadable 'over 4 MiB' jq '.[2].name = "x" * 5000000'
