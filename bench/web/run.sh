#!/usr/bin/env bash
# Usage: bench/web/run.sh BUILD_DIR
# The npm package's size and memory, what it adds to the CPU time of a three.js frame beside stats-gl,
# and the tasks of its live display.
# BENCH_TRIAL=1 builds nothing: the package's own tests check that the comparison runs.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$(realpath "${1:?name the build folder}")

if [[ ${BENCH_TRIAL:-} ]]; then
    echo "The npm package: skipped, in a trial."
    exit
fi
"$here/../../scripts/build-npm.sh" "$build" >/dev/null
for script in bench bench-memory bench-live; do
    GPULAP_PACKAGE=$build/npm/package node "$here/../../web/gpulap/tests/$script.js"
done
