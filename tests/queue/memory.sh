#!/usr/bin/env bash
# The memory ceiling, on a mock of a delegated cgroup.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 'running without a memory ceiling of its own: the CGROUP setting is off' run --memory 1G -- true
configure "CGROUP=$scratch/cgroup"
exits 0 'cannot read cgroup.subtree_control' run --memory 1G -- true
mkdir cgroup
echo cpu pids >cgroup/cgroup.subtree_control
exits 0 'does not give its children the memory controller' run --memory 1G -- true
exits 0 '' run -- true

echo cpu memory >cgroup/cgroup.subtree_control
# limited BYTES OPTION...: the job empties its folder, as a real cgroup's files do not hold it up.
limited() {
    exits 0 '' run "${@:2}" -- sh -c \
        'cd cgroup/gpulap-* && grep -h "" memory.max memory.swap.max cgroup.procs && rm ./*'
    [[ $(xargs <out) == "$1 0 0" ]] || fail "the cgroup's files hold: $(xargs <out)"
    [[ $(ls cgroup) == cgroup.subtree_control ]] || fail "the cgroup is left"
}
limited $((24 << 30))
limited $((32 << 30)) --memory 32
limited $((48 << 30)) --memory 48GiB
limited $((512 << 20)) --memory 512mb
limited $((1 << 20)) --memory 1024k
limited $((1 << 40)) --memory 1T

exits 137 'ran out of memory; its ceiling was 512M' run --memory 512M -- sh -c \
    'cd cgroup/gpulap-* && printf "oom 1\noom_kill 1\n" >memory.events'
as_pgpu stats --json
holds '.killed | map([.why, .memory_bytes]) == [["memory", 536870912]]'
