#!/usr/bin/env bash
# Whole runs without a window: each detail, the picture, and the ways a run ends.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

for detail in spans laps frame fence; do
    demo --headless --frames 5 --size 131x70 --detail $detail -o $detail.json --png $detail.png
    head -n 1 out | grep -Eq '^Generated scene: [0-9]+ triangles at 131x70 on .' ||
        fail "no first line"
    check_report $detail.json '.complete and .frames.seen == 5 and .frames.dropped == 0'
    cmp spans.png $detail.png || fail "the picture differs at the $detail detail"
done

demo --still --frames 5 --size 131x70 -o still.json --png still.png
cmp spans.png still.png || fail "the picture differs when it is drawn in slices"
grep -q '^Added up 5 frames' out || fail "no word of the slices"
check_report still.json '.complete and .frames.seen > 5'

timed() {
    echo "any(.scopes[]; .name == \"$1\" and .kind == \"$2\" and .calls == 5 and .gpu.p50_ns > 0)"
}
for recording in spans.json laps.json; do
    check_report $recording ".source == \"timestamps\" and .frames.timed == 5
        and $(timed 'primary rays' compute) and $(timed shadows compute)
        and $(timed reflections compute) and $(timed 'secondary rays' group)
        and $(timed picture render)"
done
check_report spans.json 'any(.scopes[]; .name == "text" and .kind == "draws" and .calls == 5)
    and any(.scopes[]; .name == "encode and submit" and .cpu.count == 5)'
check_report frame.json ".source == \"timestamps\" and $(timed 'ray tracing' encoder)"
check_report fence.json '.source == "fence"
    and any(.scopes[]; .name == "ray tracing" and .kind == "submit" and .calls == 5)'

[[ $(identify -format %wx%h spans.png) == 131x70 ]] || fail "the picture's size is wrong"
(($(identify -format %k spans.png) > 3000)) || fail "the picture has too few colours"
[[ $(convert spans.png -format '%[fx:p{10,2}.b > p{10,2}.r && p{120,2}.r > p{120,2}.b]' info:) == 1 ]] ||
    fail "the sky does not run from blue to red"
[[ $(convert spans.png -colorspace gray -format '%[fx:standard_deviation > 0.1]' info:) == 1 ]] ||
    fail "the picture has no contrast"

printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >one.obj
small=(--mesh one.obj --size 32x16)

(
    unset DISPLAY
    demo "${small[@]}"
)
[[ $(grep -c 'running headless' err) == 1 ]] || fail "no word of the missing display"
grep -q 'primary rays' out || fail "no table"
no_temporary_files

start_demo --headless "${small[@]}" --frames 4000000000 -o interrupted.json
eventually "frames are recorded" grep -qs 'encode and submit.*"dur"\|"dur".*encode and submit' interrupted.json
kill -INT "$running"
finish_demo
check_report interrupted.json '.complete and .frames.seen > 0'

! "$gpulap" demo --headless "${small[@]}" --frames 1 --png /dev/full >out 2>err ||
    fail "a full disk went unnoticed"
grep -q 'No space left' err || fail "no word of the full disk"

printf '#!/bin/sh\nexit 7\n' >failing
chmod +x failing
status=0
GPULAP_COMMAND=./failing "$2" --headless "${small[@]}" --frames 1 >out 2>err || status=$?
((status == 7)) || fail "exit status $status, not the report's"
no_temporary_files

refused 1 'pixels a side' --mesh one.obj --size 1000000x1
refused 1 'past the limit' --mesh one.obj --size 8000x8000
