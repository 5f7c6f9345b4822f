# shellcheck shell=bash
# Sourced by the command's tests, whose first argument is the gpulap command. Each starts in a
# folder of its own, where gpulap.json is a made-up recording in format 1 with known figures.
set -euo pipefail

gpulap=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "${BASH_SOURCE[0]}")/version-1.json" "$scratch/gpulap.json"
cd "$scratch"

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

# Writes edited.json: the recording with a jq filter applied to each event.
edit_events() {
    jq "map($1)" gpulap.json >edited.json
}
