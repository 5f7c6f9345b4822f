#!/usr/bin/env bash
# Usage: device.sh GPULAP FORKING_PROGRAM
# A program's children end, and add nothing to its recording or to the command's.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$2" alone.json
"$1" record -o command.json -- "$2" own.json
for recording in alone.json own.json command.json; do
    "$1" report --json $recording | jq -e '.complete and .frames.seen == 20'
done
