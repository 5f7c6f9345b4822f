#!/usr/bin/env bash
# Past each limit there is a refusal or a count, in bounded memory and CPU time. Most of these inputs
# have no end.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"

megabytes=400

# limited GENERATOR...: reports on what it prints, after a recording's first event.
limited() {
    status=0
    (
        ulimit -v $((megabytes * 1024)) -t 60
        exec "$gpulap" report "${form[@]}" - >out 2>err
    ) < <(head -n 2 gpulap.json && "$@") || status=$?
}

refused() {
    limited "${@:2}"
    ((status == 1)) || fail "exit status $status from: ${*:2}"
    grep -Eq -- "$1" err || fail "no '$1' from: ${*:2}"
}

accepted() {
    limited "$@"
    ((status == 0)) || fail "exit status $status from: $*"
}

# endless START TEXT
endless() {
    printf %s "$1"
    yes "$2" | tr -d '\n'
}

# frames COUNT SPANS NAME PARENT: the last two are awk's, in terms of frame and span.
frames() {
    awk -v frames="$1" -v spans="$2" 'BEGIN {
        for (frame = 0; frame != frames; frame++) {
            for (span = 0; span != spans; span++)
                printf "{\"name\":\"%s\",\"cat\":\"compute\",\"ph\":\"X\",\"pid\":2,\"ts\":1,\"args\":{\"frame\":%d,%s\"source\":\"pass\",\"cpu_ns\":9,\"gpu_ns\":999}},\n",
                    '"$3"', frame, '"${4:-\"\"}"'
            printf "{\"name\":\"frame\",\"cat\":\"frame\",\"ph\":\"X\",\"pid\":1,\"ts\":1,\"args\":{\"frame\":%d,\"spans\":%d,\"detail\":\"spans\",\"cpu_ns\":9,\"gpu_ns\":999}},\n",
                frame, spans
        }
    }'
}

parts() {
    sed -n 2p gpulap.json | awk '{ for (pid = 3; ; pid += 2) { sub(/"pid":[0-9]+/, "\"pid\":" pid); print } }'
}

for option in --json '--html -'; do
    read -ra form <<<"$option"
    refused 'over 4 MiB' endless '{"name":"' x
    refused 'over 4 MiB' endless '{"name":1' 0
    refused '64 levels' endless '{"args":' '['
    refused 'over 256 spans deep' frames 1 -1 '"deep"' '(span ? "\"parent\":" (span - 1) "," : "")'
    refused 'over 1048576 spans' frames 1 -1 '"wide"'
    refused '4096|4,096' parts
    accepted frames 100 1000 '("name " frame " " span)'
    accepted frames 1 1 'sprintf("%5000s", "long")'
done

form=(--json)
accepted frames 100 1000 '("name " frame " " span)'
holds '.losses.names_merged == 0 and [.scopes[].calls] == [range(1000) | 100]'
# The same in letters, in which no counter can be found.
accepted frames 100 1000 'sprintf("%c%c%c%c%c", 103 + int(frame / 10), 103 + frame % 10,
    103 + int(span / 100), 103 + int(span / 10) % 10, 103 + span % 10)'
holds '.losses.names_merged == 100000 - 16384 and ([.scopes[].calls] | add) == 100000'
accepted frames 1 1 'sprintf("%5000s", "long")'
holds '.scopes[0].name | length == 255'

# A recording with no end runs out of memory, and says so.
megabytes=40
refused 'out of memory' frames -1 1000 '"pass"'
