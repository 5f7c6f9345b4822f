#!/usr/bin/env bash
# A program that presents, and submits the same command buffers again and again. It needs a display.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

unchanged -- vkcube --c 20
exited 0
frames 20 present
holds '[.scopes[] | select(.kind == "render") | .calls, .gpu.count] == [20, 20] and counters.draws == 20'
adds_no_message vkcube --c 20
