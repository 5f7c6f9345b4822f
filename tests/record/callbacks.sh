#!/usr/bin/env bash
# The program's callbacks run when they would have, in the same order, and never otherwise.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

pending='open pass submit wait pass copy submit map on_done'

unchanged -- "$steps" "$pending say:last"
lacks out 'mapped|work done'
frames 2 wait

for ending in release 'retain release say:kept wait' 'destroy say:destroyed wait' \
    'destroy say:destroyed release' 'destroy say:destroyed unmap say:unmapped wait' \
    'destroy say:destroyed release_copy say:released wait' \
    'destroy say:destroyed destroy_copy say:gone wait' \
    'destroy open pass submit wait say:other use:0 wait'; do
    unchanged -- "$steps" "$pending $ending say:last"
    has out '^mapped'
    holds '.complete and .parts[0].frames.timed == 2'
done

# These run after the last frames have been read.
for cleaning in 'wait print' 'spin_on_events print' 'unmap say:unmapped wait' release \
    'release_copy say:released wait' 'destroy_copy say:gone wait'; do
    unchanged -- "$steps" "at_exit [ say:exiting $cleaning say:last ] $pending"
    has out '^mapped'
    holds '.complete and .frames.timed == 2'
done

# Whichever poll finds the work done, a callback's write comes after the submit that runs it.
late_write='open pass submit wait on_done [ write:7 ]'
unchanged --detail fence -- "$steps" "$late_write pass submit copy submit map wait print"
has out '^total 7$'
unchanged -- "$steps" "at_exit [ pass submit copy submit map wait print ] $late_write"
has out '^total 7$'

for detail in spans fence; do
    for inside in 'pass submit wait' destroy 'pass submit on_done release say:released'; do
        unchanged --detail $detail -- "$steps" \
            "open pass submit wait pass submit on_done [ $inside ] wait say:last"
        holds '.complete and .frames.seen >= 2'
    done
done
