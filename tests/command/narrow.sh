#!/usr/bin/env bash
# Tables and notes fit a narrow terminal, and lose only the histograms.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"
export LC_ALL=C.UTF-8

edit_events 'if .cat == "compute" then .name += " with a rather long label" else . end'

words() {
    tr -s ' \r\n' '\n' | grep -Ev '^(histogram|(·|▁|▂|▃|▄|▅|▆|▇|█){8})$'
}

# fits COLUMNS ARGUMENT...: all but the three lines of the heading do.
fits() {
    local command=("$gpulap" "${@:2}")
    "${command[@]}" >wide
    (($(tail -n +4 wide | wc -L) > $1)) || fail "there was nothing to fit in: $*"
    SHELL=$BASH script --quiet --return --command "stty cols $1; ${command[*]@Q}" /dev/null </dev/null >out
    (($(tail -n +4 out | wc -L) <= $1)) || fail "a line is too long in: $*"
    diff <(words <wide) <(words <out) || fail "something is lost in: $*"
}

fits 80 report edited.json
shows histogram
fits 60 report edited.json
fits 80 compare edited.json edited.json
