#!/usr/bin/env bash
# The check of outputs, for each way in which a Vulkan program reads its results back.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# checked OPTIONS VERDICT [PATTERN]: and the validation layer, if it is on, finds nothing.
checked() {
    bench_edit "$program $1" "${@:2}"
    lacks err 'Validation|^error'
}

# Each edit that keeps the output changes the last bits of some floats.
keep='s|value \* FACTOR|value / 0.3333333|'
spoil='s/FACTOR 3.0/FACTOR 3.1/'

export_shaders ''
edit ramp.comp "$keep"
checked secondary same '"within_tolerance":3'
checked staged,stamped same
checked unread unchecked edit-not-read
edit ramp.comp "$spoil"
(validate && checked held different '"differing":3,.*values.*f32')
checked staged different 'staging.*f32'
# An edit that writes nothing has the original's outputs, which are then wrong.
edit ramp.comp 's/at < 256/at < 0/; s/buffer Values/readonly &/; s/values\[at\] = //'
checked '' different values

export_shaders mixed
edit mixed.comp 's/0.7;/0.7000001;/'
checked mixed same '"within_tolerance":3'
# As a float, the number would be within the tolerance.
edit mixed.comp 's/1000000000/1000000001/'
checked mixed different '"type":"u32",.*"differing":16,.*"offset":28,'

export_shaders addresses,chain12
edit pointed.comp 's/3.0/3.1/'
checked addresses,chain12 different staging

export_shaders drawn
edit shade.frag 's|/ 16.0|* 0.0625|'
checked drawn same
edit shade.frag 's|/ 16.0|/ 32.0|'
glslangValidator --quiet -V -o edit/shade.frag.spv edit/shade.frag
rm edit/shade.frag
checked drawn different 'staging.*256 of 256'
(validate && checked drawn,linear different screenshot)
