# shellcheck shell=bash
# Sourced by the tests of gpulap record, which find the build folder in BUILD. Each runs in a folder
# of its own. programs/script.h describes the scripts that they give to `steps`.
set -euo pipefail

build=${BUILD:?}
gpulap=$build/bin/gpulap
programs=$build/tests/record
steps=$programs/${STEPS:-steps}

# Some tests are run a second time, with STEPS naming the program that is built on Dawn.
on_dawn() {
    [[ $steps == *_on_dawn ]]
}

# Dawn has stamps between passes and inside them only after this step.
all_stamps=
! on_dawn || all_stamps=allow_unsafe_apis
export all_stamps

# shellcheck source=tests/own_queue.sh
source "$(dirname "${BASH_SOURCE[0]}")/../own_queue.sh"
scratch=$(mktemp -d)
cd "$scratch"
mkdir temporary
export TMPDIR=$scratch/temporary
own_queue "$scratch/home"
ulimit -c 0

# Scripts that would run for ever end when this file appears.
clean_up() {
    touch stop
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    tail -n 60 out err >&2 || true
    exit 1
}

# has FILE PATTERN
has() {
    grep -Eq -- "$2" "$1" || fail "no line of $1 matches: $2"
}

lacks() {
    ! grep -Eq -- "$2" "$1" || fail "a line of $1 matches: $2"
}

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@" 2>/dev/null; do
        ((SECONDS < deadline)) || fail "it never came true: $*"
        sleep 0.05
    done
}

# Leaves what it printed in the files out and err, and its exit status in $status.
run() {
    status=0
    { "$@" >out 2>err; } 2>/dev/null || status=$?
}

exited() {
    ((status == $1)) || fail "exit status $status, not $1"
}

# Checks what gpulap record left, and reports on it in report.json.
read_recording() {
    [[ -z $(ls -A "$TMPDIR") ]] || fail "files were left in TMPDIR"
    [[ $(echo gpulap.json*) == gpulap.json ]] || fail "the recordings are:" gpulap.json*
    jq -e 'type == "array"' gpulap.json >/dev/null || fail "the recording is not a JSON list"
    "$gpulap" report --json >report.json || fail "the recording cannot be read"
}

# record [OPTION]... -- COMMAND...
record() {
    rm -f gpulap.json
    run "$gpulap" record "$@"
    read_recording
}

# record_steps SCRIPT [OPTION]...: of a script that succeeds.
record_steps() {
    record "${@:2}" -- "$steps" "$1"
    exited 0
    lacks out '^error'
}

# Uses a copy of the command in this folder from now on, whatever the build folder is called.
use_copy_in() {
    mkdir -p "$1"/{bin,lib}
    cp "$build/bin/gpulap" "$1/bin"
    cp -r "$build/lib/gpulap" "$1/lib"
    gpulap=$PWD/$1/bin/gpulap
}

# Runs the command that follows the --, for same_as_bare to compare with.
run_bare() {
    while [[ $1 != -- ]]; do shift; done
    run "${@:2}"
    bare_status=$status
    mv out bare.out
    mv err bare.err
}

# What the command adds to standard error comes after all that the program printed.
same_as_bare() {
    exited "$bare_status"
    diff bare.out out >&2 || fail "the output differs from the bare program's"
    cmp -n "$(wc -c <bare.err)" bare.err err >&2 || fail "the errors differ from: $(<bare.err)"
    tail -c +$(($(wc -c <bare.err) + 1)) err | sed -n 1p >first_added
    has first_added '^(gpulap: .*)?$'
}

# unchanged [OPTION]... -- COMMAND...: records it, and compares that with a bare run.
unchanged() {
    run_bare "$@"
    record "$@"
    same_as_bare
}

# Tests the report with a jq filter.
holds() {
    jq -e --slurpfile recording gpulap.json '
        def tally(wanted): [.scopes[] | select(wanted) | {(.name): .calls}] | add;
        def passes: tally(.kind == "compute" or .kind == "render");
        def cpu: tally(.kind == "cpu");
        def counters: [.counters[] | {(.name): .total}] | add;
        def finds(id): any(.findings[]; .id == id);
        def numbers: [$recording[0][] | select(.cat == "frame").args | select(.gpu_ns).frame];
        '"$1" report.json >/dev/null || fail "the report does not satisfy: $1"
}

# frames COUNT RULE: the whole run is there, and each frame has a time.
frames() {
    holds ".complete and .frames.seen == $1 and .frames.timed == $1 and .frames.rule == \"$2\""
}

# in_terminal CUE KEYS COMMAND...: runs a gpulap record in a terminal whose output goes to the file
# out. Once the cue matches that, the keys are typed; with none, the program is told to stop.
in_terminal() {
    local command=("${@:3}")
    rm -f out stop gpulap.json
    status=0
    type_on_cue "$1" "$2" | SHELL=$BASH TERM=xterm env --default-signal script --quiet --return \
        --flush --command "stty rows 40 cols 100; exec ${command[*]@Q}" /dev/null >out || status=$?
    read_recording
}

# The keyboard stays open to the end, or the terminal would be closed.
type_on_cue() {
    eventually grep -zq "$1" out
    printf %s "$2"
    [[ $2 ]] || touch stop
    eventually grep -q 'recorded in' out
}
