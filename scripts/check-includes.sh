#!/usr/bin/env bash
# Usage: check-includes.sh [ROOT]
# Checks that each folder of src includes only those that docs/architecture.md lets it use, and that
# its table points one way: a folder may use only those above it, and what they use.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

mapfile -t sources < <(find src -name '*.[ch]' | sort)
awk -F'|' '
    function complain(message) { print message >"/dev/stderr"; failed = 1 }
    FNR == NR {
        if ($2 !~ /^ `src\/[a-z]+` $/) next
        folder = substr($2, 7, length($2) - 8)
        count = split($4, used, /[ ,]+/)
        for (i = 1; i <= count; i++) {
            if (used[i] == "") continue
            if (!((used[i], used[i]) in may))
                complain(FILENAME ": " folder " uses " used[i] ", which is not above it")
            for (other in listed)
                if ((used[i], other) in may) may[folder, other]
        }
        listed[folder]
        may[folder, folder]
        may[folder, "base"]
        next
    }
    FNR == 1 {
        split(FILENAME, path, "/")
        if (!((path[2], path[2]) in may)) complain(FILENAME ": its folder is not in the table")
    }
    match($0, /^#include "[^"\/]+\//) {
        other = substr($0, 11, RLENGTH - 11)
        if (!((path[2], other) in may))
            complain(FILENAME ":" FNR ": " path[2] " may not include from " other)
    }
    END { exit failed }
' docs/architecture.md "${sources[@]}"
