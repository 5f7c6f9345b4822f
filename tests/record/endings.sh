#!/usr/bin/env bash
# However a program ends, its status is the command's, and what was read back is kept.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# The last frame's shader is first compiled, and run, as the program exits.
unread='open 3 [ pass submit wait ] material target render [ draw:0 ] submit'

for cache_off in false true; do
    export MESA_SHADER_CACHE_DISABLE=$cache_off
    for ending in '' exit:3 'threads:1 [ exit:3 ]' 'on_signal:10 [ exit:3 ] raise:10' \
        'on_done [ exit:3 ] wait' 'on_error [ exit:3 ] pop drop_commands'; do
        record -- "$steps" "$unread $ending"
        exited "$((${#ending} ? 3 : 0))"
        frames 4 wait
    done
done
unset MESA_SHADER_CACHE_DISABLE

# Exit handlers run after the last frames were read, and may make more.
for cleaning in 3:wait '4:pass submit wait' '4:pass submit wait release'; do
    ! on_dawn || break # SwiftShader is gone by then.
    unchanged -- "$steps" "open at_exit [ ${cleaning#*:} ] 3 [ pass submit ]"
    frames "${cleaning%:*}" submit
done

for signal in 6 9; do
    unchanged -- "$steps" "open 50 [ pass submit wait ] pass submit raise:$signal"
    exited $((128 + signal))
    holds '(.complete | not) and .frames.timed == 50 and finds("truncated")'
    has err 'the program was killed by a signal'
done

record --frames 5 -- "$steps" 'open 9 [ pass submit wait ] raise:9'
frames 5 wait

record -- "$steps" 'open 5 [ pass submit on_done spin ] raise:9'
holds '.frames.timed >= 4 and .frames.rule == "submit"'

ready='open 5 [ pass submit wait ] say:ready'
endless="$ready until:stop [ pass submit wait sleep_ms:10 ]"

# stopped_by SIGNAL SCRIPT
stopped_by() {
    rm -f out gpulap.json
    "$gpulap" record -- "$steps" "$2" >out 2>err &
    eventually grep -q ready out
    kill "-$1" $!
    status=0
    wait $! || status=$?
    read_recording
    holds '.frames.timed >= 5'
}

stopped_by TERM "$endless"
exited 143
stopped_by TERM "on_signal:15 [ say:caught ] $ready await_signal exit:7"
exited 7
holds .complete

# Ctrl-C in a terminal reaches the program once.
in_terminal ready $'\003' "$gpulap" record -- "$steps" "$endless"
exited 130
holds '.frames.timed >= 5'
in_terminal ready $'\003' "$gpulap" record -- "$steps" \
    "on_signal:2 [ say:caught ] $ready await_signal sleep_ms:200"
exited 0
(($(grep -c caught out) == 1)) || fail "the program was interrupted twice"
