#!/usr/bin/env bash
# No files of a folder call each other in a circle. The argument is the build folder.
set -euo pipefail

# Each of these has a table of functions that themselves use the table.
exceptions='capture|vulkan'

# Prints "USER DEFINER" for each symbol that one object of the archive takes from another.
uses_in() {
    nm --extern-only "$1" | awk '
        /\.o:$/ { object = substr($1, 1, length($1) - 3) }
        $1 == "U" { uses[object, $2] }
        NF == 3 { definer[$3] = object }
        END {
            for (use in uses) {
                split(use, part, SUBSEP)
                if (part[2] in definer) print part[1], definer[part[2]]
            }
        }'
}

status=0 seen=0
for archive in "$1"/src/*/liblap-*.a; do
    [[ ! $archive =~ liblap-($exceptions)\.a$ ]] || continue
    uses=$(uses_in "$archive")
    [[ -z $uses ]] || seen=1
    tsort <<<"$uses" >/dev/null || { echo "FAILED: a circle in $archive" >&2 && status=1; }
done
((seen)) || { echo "FAILED: no calls between files were found" >&2 && exit 1; }
exit $status
