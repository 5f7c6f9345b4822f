# shellcheck shell=bash
# Sourced by the tests here, whose argument is the build folder. Each runs in a folder of its own,
# with a queue of its own, and with bench-pass on its PATH.
set -euo pipefail

build=$1
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
gpulap=$build/bin/gpulap
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -m 700 tmp
# shellcheck source=tests/own_queue.sh
source "$here/../own_queue.sh"
own_queue "$scratch/home"
export TMPDIR=$scratch/tmp PATH=$build/bench:$PATH

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    tail -n 80 out err >&2 || true
    exit 1
}

# exits STATUS ARGUMENT...: runs gpulap, and leaves what it printed in the files out and err.
exits() {
    local status=0
    "$gpulap" "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "exit status $status, not $1, from: ${*:2}"
}

holds() {
    jq -e "def pass(\$name): first(.scopes[] | select(.name == \$name));
        def near(\$value): (. / \$value - 1) | fabs < 0.002;
        def noted(\$id): any(.notes[]; .id == \$id); $1" "${2:-out}" >/dev/null ||
        fail "the JSON does not satisfy: $1"
}

shows() {
    grep -Eq -- "$1" "${2:-out}" || fail "no line matches: $1"
}

# unpack PAGE: leaves its data in the file page.data.
unpack() {
    sed -n 's/.*"application\/gzip">\([^<]*\)<.*/\1/p' "$1" | base64 -d | gunzip >page.data
}

# refuses STATUS PATTERN ARGUMENT...
refuses() {
    exits "$1" "${@:3}"
    shows "$2" err
    [[ ! -s out ]] || fail "it printed a result all the same"
}

# recording FILE PASSES [SETTINGS]: makes one up. See recording.jq.
recording() {
    jq -n -c "def passes: $2; def settings: ${3:-"{}"}; $(<"$here/recording.jq")" >"$1"
}

# runs FOLDER PASSES [SETTINGS]: six recordings, which differ by a few parts in 10,000.
runs() {
    local run
    mkdir "$1"
    for run in 1 2 3 4 5 6; do
        recording "$1/$run.json" "($2) | map_values(if . then . * (1 + $run * 5 % 7 / 10000) else . end)" \
            "{frames: 12} + ${3:-"{}"}"
    done
}

with_mock_driver() {
    LD_LIBRARY_PATH=$build/tests/queue/nvml${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$@"
}
