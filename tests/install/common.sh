# shellcheck shell=bash
# Sourced by the tests that use gpulap as another project does. They run in a folder of their own.
set -euo pipefail
unset WGPU_ROOT MAKEFLAGS MAKELEVEL LD_LIBRARY_PATH

# shellcheck disable=SC2034 # The tests use it.
project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_RUNTIME_DIR=$scratch

fail() {
    echo "FAILED: $*" >&2
    tail -n 30 log >&2 || true
    exit 1
}

quietly() {
    "$@" >log 2>&1 || fail "exit status $? from: $*"
}

# timed NAME COMMAND...: the command leaves a recording, in which that pass is timed ten times.
timed() {
    rm -f gpulap.json
    quietly "${@:2}"
    "${gpulap:?}" report --json | jq -e --arg name "$1" \
        '.complete and any(.scopes[]; .name == $name and .gpu.count == 10)' >/dev/null ||
        fail "$1 was not timed in: ${*:2}"
}
