#!/usr/bin/env bash
# Slips on the command line lose nothing, and get advice that fits them.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/own_queue.sh
source "$(dirname "$0")/../own_queue.sh"
own_queue "$scratch/home"

# told STATUS TEXT ARGUMENT...
told() {
    local status=0
    "$gpulap" "${@:3}" >out 2>err || status=$?
    ((status == $1)) || fail "exit status $status, not $1, from: ${*:3}"
    grep -Fq -- "$2" out err || fail "no '$2' from: ${*:3}"
}

echo '#!/bin/sh' >script
echo '#!/nonexistent/shell' >orphan
cp "$(type -P true)" binary
chmod +x script orphan

for program in ./script ./binary; do
    cp $program before
    told 1 'will not write over the program' record -o $program true
    told 1 'will not write over the program' report --html $program
    told 1 'will not write over the program' compare --html $program gpulap.json gpulap.json
    told 1 'will not write over the program' bench --save $program true
    told 1 'will not write over the program' bench --html $program true
    cmp $program before || fail "$program was changed"
done
told 2 'report --html makes the page' record -o page.html true

for command in record run; do
    told 127 'put ./ before it' $command binary
    told 127 'as separate words' $command './binary 600'
    told 127 'set variables before gpulap' $command SIZE=3 ./binary
    told 127 'its interpreter is not' $command ./orphan
    told 127 'npx gpulap record' $command file:///index.html
done

told 2 'one quoted line of shell' bench -- ./binary --size 3
told 1 'one quoted line of shell' bench 600
! grep LD_PRELOAD err || fail "a missing program was blamed on the preload"

told 0 'Usage: gpulap record' help record
told 2 "unknown command 'recrod'" help recrod
told 0 "$("$gpulap" --version)" -V

told 1 'it is a baseline' report "$(dirname "$0")/../compare/baseline-1.json"
rm gpulap.json
told 1 'make one with gpulap record' report
