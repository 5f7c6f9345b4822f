#!/usr/bin/env bash
# Tables and notes fit a narrow terminal, and lose only the histograms.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"
export LC_ALL=C.UTF-8

edit_events 'if .cat == "compute" then .name += " with a rather long label" else . end'

words() {
    tr -s ' \r\n' '\n' | grep -Ev '^(histogram|(·|▁|▂|▃|▄|▅|▆|▇|█){8})$'
}

# fits COLUMNS ARGUMENT...
fits() {
    "$gpulap" "${@:2}" >wide
    (($(wc -L <wide) > $1)) || fail "there was nothing to fit in: $*"
    in_terminal "$@"
    diff <(words <wide) <(words <out) || fail "something is lost in: $*"
}

fits 80 report edited.json
shows histogram
fits 60 report edited.json
fits 80 compare edited.json edited.json

make_up 'engine({})'
fits 80 report
fits 60 report --row copy
