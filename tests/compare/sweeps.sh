#!/usr/bin/env bash
# Sweeps on a real device. The values differ so far that no load on the machine can reorder them.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

cat >app <<'END'
#!/bin/sh
echo "$1" >>runs
[ "$1" != bad ] || { printf 'error: no such <size>\n  at main\n' && exit 7; }
[ "$1" != late ] || { [ "$(grep -c late runs)" = 1 ] && exec bench-pass 1 4; } || exit 9
exec bench-pass "$1" 4
END
chmod +x app

# A value that fails is listed with its error, whenever it fails, and the rest go on.
exits 0 bench --json --rounds 2 --save sweep.json --sweep n=bad,60000,late,1 './app {n}'
holds '[.ranking.values[] | [.label, .runs]] == [["n=1", 2], ["n=60000", 2], ["n=bad", 0], ["n=late", 0]]'
holds '.ranking | .best == "n=1" and .values[1].ratio > 2 and .values[2].ns == null'
holds '.failed == [{label: "./app bad", error: "it failed with exit status 7: error: no such <size>"},
    {label: "./app late", error: "it failed with exit status 9"}]'
holds '[.old.label, .new.label] == ["./app 60000", "./app 1"] and .others == []'
[[ $(grep -c bad runs) == 1 ]] || fail "a value that had failed was run again"

# Its baseline gives the ranking again, as one table.
exits 0 compare sweep.json
shows '^n=1 (is the fastest|has the lowest time), at '
shows '^n=60000 +2 +[0-9.]+ [^ ]+s +\+[0-9]+%'
[[ $(grep -c '^GPU time per frame' out) == 1 ]] || fail "there is not one table"
exits 0 compare --markdown sweep.json
shows '^\| n=1 \| 2 \|.*\*\*best\*\*'
exits 0 compare --json --only churn sweep.json
holds '.ranking | .name == "churn" and .best == "n=1"'

# With two commands, each value has its own table.
exits 0 bench --rounds 1 --sweep n=1,bad './app {n}' './app 2 {n}'
shows '^\* \./app bad is left out: it failed with exit status 7'

# No gate passes with a value missing, and a sweep needs one that works.
refuses 1 'exit status 7' bench --fail-above 5% --sweep n=1,bad './app {n}'
refuses 1 'exit status 7' bench --sweep n=1,2 './app bad {n}'
