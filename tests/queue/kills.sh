#!/usr/bin/env bash
# 1,000 jobs under random kills. QUEUE_SEED picks another run.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

seed=${QUEUE_SEED:-7}
for lanes in 1 3; do
    configure "GPU_SLOTS=$lanes"
    "$helpers/random_kills" "$gpulap" "$lanes" 500 "$seed$lanes" || fail "with $lanes lanes"
    expect '.jobs == []'
    has_no_files || fail "files are left"
done
