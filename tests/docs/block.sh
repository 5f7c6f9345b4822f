#!/usr/bin/env bash
# Usage: block.sh [PAGE.LANGUAGE.NUMBER]
# Prints a block of code from the manual, such as library.c.2, README.console.1 or, for a guide,
# guide-web.sh.1. With no argument, lists them all.
set -euo pipefail
cd "$(dirname "$0")/../.."

awk -v wanted="${1:-}" '
    FNR == 1 {
        page = FILENAME
        sub(/^docs\/guides\//, "guide-", page)
        gsub(/^.*\/|\.md$/, "", page)
    }
    name && /^```$/ { name = ""; next }
    name { if (name == wanted) print; next }
    /^```/ {
        language = substr($0, 4)
        name = page "." language "." ++count[page, language]
        found = found || name == wanted
        if (!wanted) print name
    }
    END { exit wanted && !found }
' README.md docs/*.md docs/*/*.md || { echo "The manual has no block $1" >&2 && exit 1; }
