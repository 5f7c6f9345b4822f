# shellcheck shell=bash
# Sourced by the end-to-end tests, whose first argument is the gpulap command.
set -euo pipefail

gpulap=$1
scratch=$(mktemp -d)
cd "$scratch"
mkdir temporary
export TMPDIR=$scratch/temporary LC_ALL=C.UTF-8

running=
clean_up() {
    [[ -z $running ]] || kill -KILL "$running" 2>/dev/null || true
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    tail -n 30 out err >&2 || true
    exit 1
}

# Runs the demo, leaving what it printed in the files out and err.
demo() {
    "$gpulap" demo "$@" >out 2>err || fail "exit status $? from: demo $*"
}

start_demo() {
    "$gpulap" demo "$@" >out 2>err &
    running=$!
}

# The started demo must end, successfully and with its table.
finish_demo() {
    eventually "the demo ends" grep -q 'frames\|primary rays' out
    wait "$running" || fail "exit status $?"
    running=
}

eventually() {
    local what=$1 deadline=$((SECONDS + 40))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "timed out before $what"
        sleep 0.05
    done
}

# check_report RECORDING FILTER: the jq filter must hold for the recording's report.
check_report() {
    "$gpulap" report --json -- "$1" >report.json
    jq -e "$2" report.json >/dev/null || fail "$1 does not satisfy $2: $(<report.json)"
}

# refused STATUS TEXT ARGUMENT...: the demo must exit so, saying the text, before it draws.
refused() {
    local expected=$1 text=$2 status=0
    shift 2
    "$gpulap" demo --headless "$@" >out 2>err || status=$?
    ((status == expected)) || fail "exit status $status, not $expected, from: demo $*"
    grep -q "^gpulap demo: .*$text" err || fail "no '$text' from: demo $*"
    [[ ! -s out ]] || fail "output from: demo $*"
}

no_temporary_files() {
    [[ -z $(ls -A temporary) ]] || fail "left behind: $(ls -A temporary)"
}
