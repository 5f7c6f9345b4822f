#!/usr/bin/env bash
# Usage: run-tests.sh BUILD_FOLDER [CTEST_ARGUMENT]...
# Runs the tests, less those whose tools this system cannot provide, and says which those are.
set -euo pipefail

has() {
    for program; do
        ! command -v "$program" >/dev/null || return 0
    done
    return 1
}

left_out=() why=''
if ! has "${GPULAP_BROWSER:-chromium}" chromium-browser google-chrome; then
    left_out=(--label-exclude web)
    why='the tests in a browser. Install Chromium, or name it in GPULAP_BROWSER'
elif ! has micromamba mamba conda && ! "$(dirname "$0")/get-emscripten.sh" "$1/emscripten" &>/dev/null; then
    left_out=(--exclude-regex '^(emscripten|npm)_')
    why='the tests of WebAssembly. Put Emscripten 4 or micromamba on PATH'
fi

status=0
ctest --test-dir "$1" --output-on-failure --no-tests=error "${left_out[@]}" "${@:2}" || status=$?
[[ -z $why ]] || echo "gpulap: this left out $why." >&2
exit $status
