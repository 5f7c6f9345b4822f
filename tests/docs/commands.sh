#!/usr/bin/env bash
# Usage: commands.sh BUILD_DIR
# Runs the manual's blocks of commands.
build=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/device/common.sh
source "$project/tests/device/common.sh"
block=$project/tests/docs/block.sh

ln -s "$build" build
export PATH=$build/bin:$PATH XDG_RUNTIME_DIR=$scratch

"$block" README.console.1 | sed -n 's/^\$ //p' | bash -e
"$block" dispatches.sh.1 | bash -e
