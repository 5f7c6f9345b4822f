#!/usr/bin/env bash
# scripts/run-tests.sh leaves out only what cannot run, and says so.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
unset GPULAP_EMSCRIPTEN

mock ctest
succeeds run_script run-tests.sh build -j2
has calls '--label-exclude web -j2$'
has err 'left out the tests in a browser'

mock chromium
succeeds run_script run-tests.sh build
has calls '--exclude-regex .*emscripten|npm'
has err 'left out the tests of WebAssembly'

mock micromamba
succeeds run_script run-tests.sh build
lacks calls exclude
lacks err .

mock ctest 'echo broken >&2; exit 8'
refused broken run_script run-tests.sh build
