#!/usr/bin/env bash
# Who is within a job, jobs on two GPUs, and a queue folder that is removed.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# No variable lets a stranger in, not even those of the job that is running.
submit holder "env -0 >holder.env; $holding"
await test -s holder.env
GPU_QUEUE=0 submit zero true
GPU_QUEUE=1 GPU_QUEUE_PID=$$ submit stale true
(
    mapfile -d '' -t variables <holder.env
    exec env "${variables[@]}" "$gpulap" run -- sh -c : copied
) &
wrapper[copied]=$!
GPU_QUEUE=1 "$gpulap" bench --rounds 6 'touch benched' >/dev/null 2>&1 &
await status_is '[.jobs[].state] == ["running", "waiting", "waiting", "waiting", "waiting"]'
kill $!
release holder
ends_with 0 zero stale copied
[[ ! -e benched ]] || fail "bench did not wait"

# Nothing that a job's process drops makes it a stranger. It gets the job's GPU and variables back.
cat >inner <<END
#!/bin/bash
for file in {3..200}; do eval "exec \$file<&-"; done
exec env -i '$gpulap' run -- sh -c 'pgpu turn; pgpu status --json >inner.new; mv inner.new inner.out'
END
chmod +x inner
for way in ./inner '(setsid ./inner &)'; do
    rm -f inner.out
    submit outer "$way; $holding" --gpu 1
    await test -e inner.out
    release outer
    cp inner.out out
    holds '.gpu == 1 and (.jobs | length == 1) and .jobs[0].pace != null'
done
exits 0 '' run -- env -i "$gpulap" run -- sh -c 'echo "${HOME-none}"'
[[ $(<out) == none ]] || fail "a variable that the job had cleared came back"
if unshare --pid --fork --mount-proc true 2>/dev/null; then
    # The two meet at the node alone, and then in the queue's folder alone.
    mkdir sandbox
    for pair in "$scratch/node:sandbox" off:run; do
        configure "LOCK=${pair%:*}"
        "$gpulap" run -- unshare --pid --fork --mount-proc env -i XDG_CONFIG_HOME="$scratch/config" \
            XDG_RUNTIME_DIR="$scratch/${pair#*:}" "$gpulap" run -- sh -c 'echo "$$ ${GPU_QUEUE-none}"' >out
        [[ $(<out) == '1 none' ]] || fail "in a pid namespace"
    done
    configure
else
    echo "Not tried: a pid namespace, which this user may not make."
fi

# A job on another GPU waits for that one, also without its environment.
GPULAP_GPU=1 submit second "$holding"
submit first "env -i '$gpulap' run --gpu 1 -- '$gpulap' run --gpu 0 -- touch both"
GPULAP_GPU=1 await status_is '[.jobs[].state] == ["running", "waiting"]'
[[ ! -e both ]] || fail "a nested job did not wait for its GPU"
release second
ends_with 0 first
GPULAP_GPU=1 exits 0 '' stats --json
holds '.sessions | map(.jobs) | add == 4'

# A job on two GPUs gives up neither the first in a turn nor to pre-emption. One that then asked for
# both in the same order would wait for it, and it for that one.
configure PREEMPT=on
for script in "$holding" "$turning"; do
    submit pair "exec '$gpulap' run --gpu 1 -- '$gpulap' run --gpu 0 -- bash -c ': >paired; $script' pair"
    await test -e paired
    submit urgent "'$gpulap' run --gpu 1 -- true" --class interactive
    sleep 1.6
    ! has_started urgent || fail "a job on two GPUs lost the first"
    release pair
    ends_with 0 urgent
    rm paired
done
configure

# ring COUNT: each job holds a GPU, and then asks for the next.
ring() {
    local gpu statuses=()
    for ((gpu = 0; gpu < $1; gpu++)); do
        GPULAP_GPU=$gpu submit "ring$gpu" "$holding; '$gpulap' run --gpu $(((gpu + 1) % $1)) -- true"
        await has_started "ring$gpu"
    done
    for ((gpu = 0; gpu < $1; gpu++)); do touch "ring$gpu.go"; done
    for ((gpu = 0; gpu < $1; gpu++)); do
        await is_gone "${wrapper[ring$gpu]}"
        wait "${wrapper[ring$gpu]}" || statuses+=($?)
    done
    [[ ${statuses[*]} == 1 ]] || fail "the failures in a ring of $1 are: ${statuses[*]}"
}
ring 2
cat ring?.err >out
grep -Eq 'cycle: this one holds GPU (0.* GPU 1.* GPU 0|1.* GPU 0.* GPU 1);' out || fail "no cycle is named"
ring 3

# A newcomer waits for the jobs of a folder that is gone, also for GPU 9, which has no node.
for gpu in 0 9; do
    export GPULAP_GPU=$gpu
    submit early "$holding"
    submit queued "$holding"
    rm -r run/gpulap
    "$gpulap" run -- sh -c '[ -e early.go ] && touch late' 2>late.err &
    wrapper[late]=$!
    await status_is ".held_by.pid == ${wrapper[early]} and .jobs[0].state == \"waiting\""
    await grep -q 'held by a job of yours from another queue folder' late.err
    release early queued
    ends_with 0 late
done
echo CGROUP=off >config/gpulap/config
export GPULAP_GPU=63
expect '.lock == null and .no_lock == "GPU 63 has no device node"'
exits 0 '' status
grep -q 'cannot take turns with other users' out || fail "the status does not say so"

# A job that is waiting in a turn goes on waiting when its files go.
configure
unset GPULAP_GPU
submit paced "'$helpers/paced_job' \$0.go >paced.out"
submit urgent "$holding" --class interactive
await_state paced yielded
rm -r run/gpulap
touch paced.go
sleep 1.3
[[ ! -s paced.out ]] || fail "a job ran on without its lane"
release urgent paced
