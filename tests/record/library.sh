#!/usr/bin/env bash
# A program that uses the gpulap library is not timed twice.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

program=$programs/steps_with_library

unchanged -- "$program" 'open:stamps profile:own.json [ 5 [ profiled_frame:own wait ] ] release'
frames 5 call
holds 'passes == {own: 5} and cpu == null and .source == "timestamps"'
has err 'times itself with the gpulap library'
"$gpulap" report --json own.json >report.json
frames 5 call

# Its errors are seen, even after its profiler has gone.
unchanged -- "$program" 'open:stamps profile [ 2 [ profiled_frame:own wait ] bad_buffer ] bad_buffer'
holds '.parts[0].errors.validation == 2'

# Timestamps that it did not ask for stay hidden from it.
record -- "$program" 'open 2 [ pass:before submit wait ] profile [ 5 [ profiled_frame:own wait ] ]'
holds '[.parts[] | [.frames.seen, .source]] == [[2, "timestamps"], [5, "fence"]]'

# Its own recordings, at the command's path, are whole while it runs and then give way.
own='open:stamps profile:gpulap.json [ 5 [ profiled_frame:own wait sleep_ms:10 ] ]'
# shellcheck disable=SC2016
unchanged -- sh -c 'for _ in 1 2; do "$0" "$1"; jq -r ".[-1].name" gpulap.json; done' \
    "$program" "$own"
has out '^gpulap_end$'
holds '.complete and [.parts[].frames.timed] == [5, 5]'
