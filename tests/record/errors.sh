#!/usr/bin/env bash
# The program's WebGPU errors are recorded, and it still hears each of them.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

three='3 [ pass submit wait ]'

# errors COUNT
errors() {
    holds ".parts[0].errors | .validation == $1 and .out_of_memory == 0"
    holds "(.findings[0].id == \"validation-error\") == ($1 > 0)"
}

unchanged -- "$steps" "open $three error_scope [ pass submit wait ] destroy bad_buffer"
errors 0

unchanged -- "$steps" "open bad_buffer $three error_scope [ bad_buffer ] $three bad_buffer"
errors 3
holds '.parts[0].errors.first | test("^[^\n]{0,40}usage"; "i") and (test("Caused by") | not)'

# A shader's error keeps its cause and its place, and not the source that it quotes.
unchanged --no-source -- "$steps" "open bad_shader $three"
has out '0\.125 \* lost'
holds '.parts[0].errors.first | test("lost") and test(":2:18")'
lacks gpulap.json '0\.125 \* lost'

# No frame follows these.
unchanged -- "$steps" "on_error [ raise:9 ] open $three bad_buffer"
errors 1
record --frames 2 -- "$steps" "open 5 [ pass submit wait ] bad_buffer"
errors 1

# With no callback, Dawn carries on. wgpu-native aborts, so its errors are unknown, and not none.
if on_dawn; then
    unchanged -- "$steps" "open:default $three bad_buffer"
    errors 1
else
    record -- "$steps" "open:default $three bad_buffer"
    exited 134
    has err 'wgpu uncaptured error'
    holds '.parts[0].errors == null'
fi
unchanged -- "$steps" "open:default $three error_scope [ bad_buffer ]"
errors 1

# Capture makes buffers of its own while other threads make errors, and takes none of those.
opening=open
! on_dawn || opening=open:special
record -- "$steps" "$opening threads:3 [ 40 [ pass submit 50 [ bad_buffer ] ] ] wait"
(($(grep -c '^error 2: ' out) == 6000)) || fail "errors were lost or invented"
errors 6000

# Rejected work is not fast work. wgpu-native aborts at such a submit, so there it is dropped.
rejected=submit
on_dawn || rejected=drop_commands
for round in 1 2 3 4 5; do
    record_steps 'open 10 [ pass submit 30 [ pass ] submit wait ]'
    mv gpulap.json "old$round.json"
    record -- "$steps" "open 10 [ pass submit 30 [ pass ] compute [ dispatch ] $rejected wait ]"
    exited 0
    mv gpulap.json "new$round.json"
done
mkdir old new
mv old?.json old
mv new?.json new
run "$gpulap" compare --fail-above 5% old new
((status == 3 || status == 4)) || fail "the gate gave $status"
lacks out 'got faster|%  faster'
cat out err >both
has both 'error'
