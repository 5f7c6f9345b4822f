#!/usr/bin/env bash
# A recording that lacks a device says so, and so does the exit status.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # Scripts expand their own arguments.
source "$(dirname "$0")/common.sh"

three='open 3 [ pass submit wait ]'

# beside_whole COMMANDS [ARGUMENT]: records them after a program that is recorded whole.
beside_whole() {
    record -- bash -c '"$0" "$1"; '"$1; true" "$steps" "$three" "${2:-}"
}

lacks_device() {
    exited 1
    has err 'the recording lacks a device'
    holds '(.complete | not) and .frames.timed == 3'
}

beside_whole 'ulimit -S -f 1000; "$0" "$1"'
lacks_device
has err 'a device went untimed: .*File too large'

# Here not even a note can be written.
beside_whole 'ulimit -S -f 0; MESA_SHADER_CACHE_DISABLE=true "$0" "$1" &>/dev/null'
lacks_device

beside_whole '"$0" "open pass submit raise:9"'
lacks_device
has err 'ended before its first frame came back'

beside_whole '"$2"' "$programs/versioned_user"
lacks_device

# A device that did no work is no loss.
beside_whole '"$0" "open raise:9"'
exited 0
frames 3 wait
