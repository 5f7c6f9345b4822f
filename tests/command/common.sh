# shellcheck shell=bash
# Sourced by the command's tests, whose first argument is the gpulap command. Each starts in a
# folder of its own, where gpulap.json is a made-up recording in format 1 with known figures.
set -euo pipefail

gpulap=$1
command_tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$command_tests/version-1.json" "$scratch/gpulap.json"
cd "$scratch"
export XDG_CACHE_HOME=$scratch

fail() {
    echo "FAILED: $*" >&2
    tail -n 60 out err >&2 || true
    exit 1
}

# Leaves what it printed in the files out and err.
report() {
    "$gpulap" report "$@" >out 2>err || fail "exit status $? from: report $*"
}

holds() {
    jq -e "$1" out >/dev/null || fail "the JSON does not satisfy: $1"
}

shows() {
    grep -Eq -- "$1" out || fail "no line matches: $1"
}

omits() {
    ! grep -Eq -- "$1" out || fail "a line matches: $1"
}

# Writes edited.json: the recording with a jq filter applied to each event.
edit_events() {
    jq "map($1)" gpulap.json >edited.json
}

# Writes gpulap.json from an expression in the terms of engine.jq.
make_up() {
    jq -n -L "$command_tests" "include \"engine\"; $1" >gpulap.json
}

# in_terminal COLUMNS ARGUMENT...: leaves what it printed there in out, and fails unless that fits.
in_terminal() {
    local command=("$gpulap" "${@:2}")
    SHELL=$BASH LC_ALL=C.UTF-8 script --quiet --return --command "stty cols $1; ${command[*]@Q}" /dev/null </dev/null >out
    (($(LC_ALL=C.UTF-8 wc -L <out) <= $1)) || fail "a line is too long in: $*"
}
