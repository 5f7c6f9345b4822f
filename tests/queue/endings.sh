#!/usr/bin/env bash
# Budgets, signals and crashes: each frees the lane, and leaves nothing of the job.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

submit slow 'exec sleep 600' --budget 500ms
submit next true
ends_with 124 slow
ends_with 0 next
(($(grep -c 'over its budget' slow.err) == 1)) || fail "not exactly one warning"
exits 0 '' stats --json
holds '.sessions[] | select(.as == "slow").ran_ms >= 1000'
as_pgpu stats --json
holds ".killed | length == 1 and (.[0] | .pid == ${wrapper[slow]} and .why == \"budget\" and
    .budget_ms == 500 and .ran_ms >= 1000 and .memory_bytes == null and .as == \"slow\")"

# The next job fails if the process that the last left behind is still there.
straggling="setsid sh -c 'echo \$\$ >straggler.pid; exec sleep 600' & $holding"
checking='stat=$(cat /proc/$(<straggler.pid)/stat 2>/dev/null) || exit 0; [[ $stat == *") Z "* ]]'
start_pair() {
    rm -f straggler.pid
    submit victim "$1"
    await test -s straggler.pid
    submit next "$checking"
    read -r _ _ _ keeper _ <"/proc/$(<victim.pid)/stat"
}
check_pair() {
    ends_with "$1" victim
    ends_with 0 next
    expect '.jobs == []'
    await has_no_files
}

start_pair "$straggling"
touch victim.go
check_pair 0

for signal in TERM:143 HUP:129 KILL:137; do
    # A signal that this test was started ignoring is rightly ignored.
    [[ -z $(trap -p "${signal%:*}") ]] || continue
    start_pair "$straggling"
    kill "-${signal%:*}" "${wrapper[victim]}"
    check_pair "${signal#*:}"
done

start_pair "trap '' TERM; $straggling"
kill -TERM "${wrapper[victim]}"
check_pair 143

start_pair "$straggling"
kill -KILL "$keeper"
check_pair 137

# With wrapper and keeper both dead, a straggler is known by its environment or its descriptor: to
# the witness, or to the next in the queue if that is dead too.
for disguise in 'env -i' "bash -c 'exec 100<&- 101<&-; exec \"\$@\"' -"; do
    for victims in keeper children; do
        start_pair "$disguise $straggling"
        mapfile -t killed < <(pgrep -P "${wrapper[victim]}")
        [[ $victims == children ]] || killed=("$keeper")
        kill -STOP "${killed[@]}"
        kill -KILL "${wrapper[victim]}" "${killed[@]}"
        check_pair 137
    done
done

submit holder "$holding"
submit waiter true
kill -TERM "${wrapper[waiter]}"
ends_with 143 waiter
expect '.jobs | length == 1'
release holder
! has_started waiter || fail "a cancelled job ran"
