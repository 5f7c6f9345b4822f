#!/usr/bin/env bash
# Usage: bench/panels/run.sh BUILD_DIR
# The report's page on a million spans, in headless Chromium. BENCH_TRIAL=1 only checks that it runs.
set -euo pipefail

exec node "$(dirname "$0")/page.mjs" "$(realpath "${1:?name the build folder}")/bin/gpulap"
