#!/usr/bin/env bash
# An edit of a shader object, on a lavapipe that has those.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

use_driver "${PROGRAMS:?}/lavapipe.json"
export_shaders objects,dynamic
edit ramp.comp 's/FACTOR 3.0/FACTOR 5.0/'
prints objects,dynamic 50
