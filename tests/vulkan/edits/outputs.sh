#!/usr/bin/env bash
# The check of outputs, for each way in which a Vulkan program reads its results back.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# checked OPTIONS VERDICT [PATTERN]: and the validation layer finds nothing in any run.
checked() {
    bench_edit "$program $1" "${@:2}"
    lacks err 'Validation|^error'
}

# Each edit that keeps the output changes the last bits of some floats.
keep='s|value \* FACTOR|value / 0.3333333|'
spoil='s/FACTOR 3.0/FACTOR 3.1/'

export_shaders ''
validate
edit ramp.comp "$keep"
checked secondary same '"within_tolerance":[1-9]'
checked staged,stamped same
checked unread unchecked edit-not-read
edit ramp.comp "$spoil"
checked held different 'values.*f32'
checked staged different 'staging.*f32'
# An edit that writes nothing has the original's outputs, which are then wrong.
edit ramp.comp 's/at < 256/at < 0/; s/buffer Values/readonly &/; s/values\[at\] = //'
checked '' different values

do_not_validate
export_shaders addresses,chain12
edit pointed.comp 's/3.0/3.1/'
checked addresses,chain12 different staging

export_shaders drawn
validate
fragment=$(basename edit/*.frag)
edit "$fragment" 's|/ 16.0|* 0.0625|'
checked drawn same
edit "$fragment" 's|/ 16.0|/ 32.0|'
checked drawn different 'staging.*240 of 256|staging.*256 of 256'
checked drawn,linear different screenshot
