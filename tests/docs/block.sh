#!/usr/bin/env bash
# Usage: block.sh PAGE LANGUAGE NUMBER
# Prints the page's nth block of code in that language, counting from 1.
set -euo pipefail
awk -v fence="\`\`\`$2" -v wanted="$3" '
    inside && /^```$/ { found = 1; exit }
    inside { print }
    $0 == fence && ++count == wanted { inside = 1 }
    END { exit !found }
' "$1" || { echo "$1 has no $2 block number $3" >&2 && exit 1; }
