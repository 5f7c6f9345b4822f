# shellcheck shell=bash
# Sourced by the set-up scripts.
set -euo pipefail

say() {
    echo "gpulap: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# use FOLDER: prints its absolute path, and ends the script.
use() {
    CDPATH='' cd -- "$1"
    pwd
    exit
}

# lock_for PATH: waits until no other script is setting that up, or anything beside it. Look at PATH
# again afterwards, as the other may have filled it. The lock is on the parent folder, so it leaves no
# file, and it lasts until this script and all that it started have ended, however they end.
lock_for() {
    local parent held
    parent=$(dirname -- "$1")
    mkdir -p -- "$parent"
    exec {held}<"$parent"
    flock -n "$held" 2>/dev/null && return
    say "waiting for any other set-up in $parent"
    flock "$held" || say "$parent cannot be locked, so run only one set-up at a time"
}
