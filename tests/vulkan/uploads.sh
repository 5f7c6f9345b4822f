#!/usr/bin/env bash
# The layer sees no uploads, so they are unknown and not zero.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

on_mock

round='submit [ run:a,100 ] wait'
harmless "open 15 [ $round ] sleep_ms:500 15 [ $round ] close"
expect '.hitches[0] | [.frame >= 0, .uploaded_bytes, .upload_ns]' '[true, null, null]'

run "$gpulap" compare --fail-on-more all gpulap.json gpulap.json
exited 0
has out 'uploads'
run "$gpulap" compare --fail-on-more dispatches,uploads gpulap.json gpulap.json
exited 4
has out 'uploads were not fully counted'
