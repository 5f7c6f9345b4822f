#!/usr/bin/env bash
# 1,000 jobs of two users on two GPUs, some nested, under random kills. QUEUE_SEED picks another run.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

seed=${QUEUE_SEED:-7}
# The leak checker complains when it is killed in mid-search.
export LSAN_OPTIONS=detect_leaks=0
add_users
cp "$helpers/random_kills" .
for lanes in 1 3; do
    configure "GPU_SLOTS=$lanes"
    ./random_kills "$scratch/gpulap" "$lanes" 500 "$seed$lanes" "${users[@]}" 2>jobs.err ||
        fail "with $lanes lanes"
    # Jobs write at once, so their lines may be mingled.
    ! grep -Ev 'in a cycle|waiting for GPU|frozen or waiting|^(gpulap: )*$' jobs.err ||
        fail "a job complained"
    [[ -z $(find user*/gpulap/gpu?/turns -type f) ]] || fail "files are left"
done
