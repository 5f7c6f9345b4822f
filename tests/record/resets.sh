#!/usr/bin/env bash
# The layer resets the hooks' queries from the host, and only theirs.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/counting.sh"

# It starts after the first submit. These are enough frames for query slots to be used again.
script='open submit 40 [ pass pass submit wait ]'
record_steps "$script" --api webgpu
before=$(resets)
((before >= 80)) || fail "wgpu no longer records a reset for each pass"
record_steps "$script"
frames 40 wait
[[ $(resets) == 0 ]] || fail "$(resets) of $before resets are still commands"

record_steps 'open material target submit 40 [ render [ draw:0 ] clear submit wait ]'
frames 40 wait
[[ $(resets) == 0 ]] || fail "resets for render passes or copies are still commands"

own='open:stamps make_stamps submit 5 [ stamped_pass submit wait ]'
run "$steps" "$own"
before=$(resets)
record_steps "$own"
((before > 0 && $(resets) == before)) || fail "the program's own resets were not left as they were"
