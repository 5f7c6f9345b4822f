#!/usr/bin/env bash
# Where frames end, with a surface. It needs a display.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

script='open window present [ material ]
    6 [ pass submit wait present [ render [ draw:0 ] copy submit map spin print ] ]'

unchanged -- "$steps" "$script"
frames 6 present
holds 'passes == {advance: 6, surface: 6} and cpu.present == 7 and cpu.getCurrentTexture == 7'
has err 'a frame ends at a present'

record_steps "$script" --frame-on present --skip 2 --frames 3
frames 3 present
record_steps "$script" --frame-on readback
frames 6 readback

record_steps 'open pass:set_up submit wait window 6 [ present [ render submit ] ]'
frames 7 present
holds 'finds("frame-rule")'

# A later object may get the address of a surface.
record_steps 'open pass submit wait reuse_surfaces'
