#!/usr/bin/env bash
# Two users take turns through a lock on the GPU's node, for which a plain file stands in.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

add_users
cat >as <<'END'
#!/bin/bash
set -- env XDG_RUNTIME_DIR="$PWD/user$AS" XDG_STATE_HOME="$PWD/user$AS" "$PWD/gpulap" "$@"
[[ -O user$AS ]] || set -- setpriv --reuid "$AS" --regid "$AS" --clear-groups "$@"
exec "$@"
END
chmod +x as
gpulap=$scratch/as
ada=${users[0]} bob=${users[1]}
export AS=$ada

job_of() {
    if [[ -O user$1 ]]; then echo 'a job of yours from another queue folder'; else echo "a job of user $1"; fi
}

# join NAME SCRIPT [OPTION]...: as submit, for a job that may have to wait for the other user.
join() {
    rm -f "$1.started" "$1.go"
    "$gpulap" run --class clip "${@:3}" -- bash -c "echo \$0 >>order; : >\$0.started; $2" "$1" 2>"$1.err" &
    wrapper[$1]=$!
    await status_is "job(\"$1\").state"
}

# The waiter is told whom it waits for, and gets its turn before the holder's next job.
join a1 "$holding"
await has_started a1
join a2 "$holding"
AS=$bob join b1 "$holding"
AS=$bob join b2 true
await test -s b1.err
await grep -q "held by $(job_of "$ada") (pid ${wrapper[a1]}); with --no-queue" b2.err
uid=$(stat -c %u "user$ada")
name=$(id -nu "$uid" 2>/dev/null) || name=$uid
AS=$bob expect ".held_by == {uid: $uid, user: \"$name\", pid: ${wrapper[a1]}} and
    [.jobs[].state] == [\"waiting\", \"waiting\"] and .lock == \"$scratch/node0\""
AS=$bob exits 0 '' status
grep -q "^Held by $(job_of "$ada")" out || fail "the table"
expect '.held_by == null'
AS=$bob exits 0 '' run --no-queue -- true
AS=$bob exits 0 '' run --gpu 1 -- true
release a1
await grep -q "held by $(job_of "$bob")" a2.err
release b1 a2
ends_with 0 b2
ran_in_order a1 b1 a2 b2

# A user keeps their place in line when another of their jobs comes to the front. The third user
# is a queue of this test's own.
join a1 "$holding"
await has_started a1
AS=$bob join b1 true
await grep -q 'held by' b1.err
gpulap=$scratch/gpulap join c1 true
await grep -q 'held by' c1.err
AS=$bob join b2 true --class interactive
await grep -q 'held by' b2.err
release a1
ends_with 0 b1 b2 c1
ran_in_order a1 b2 c1 b1

# A turn reaches the other user, and the card comes back.
join turner "$turning"
await has_started turner
AS=$bob join guest "$holding"
await has_started guest
expect "job(\"turner\").state == \"yielded\" and .held_by.pid == ${wrapper[guest]}"
release guest
await_state turner running
release turner

# One user's lanes share the card, and are not refilled while the other waits.
configure GPU_SLOTS=2
join one "$holding"
join two "$holding"
await has_started two
AS=$bob join other true
await grep -q 'held by' other.err
join three true
release one
expect 'job("three").state == "waiting"'
! has_started other || fail "two users had the card"
release two
ends_with 0 other three
[[ $(tail -n 2 order | xargs) == 'other three' ]] || fail "the other user was passed over"
configure

# A waiter that is stopped or killed holds nobody up.
for signal in STOP KILL; do
    join holder "$holding"
    await has_started holder
    AS=$bob join sleeper true
    await grep -q 'held by' sleeper.err
    kill "-$signal" "${wrapper[sleeper]}"
    join next true
    release holder
    ends_with 0 next
    kill -KILL "${wrapper[sleeper]}" 2>/dev/null || true
    ends_with 137 sleeper
done

# A job's process is within it under another user's name too, as after sudo.
(gpulap=$scratch/gpulap && exits 0 '' run -- timeout 60 ./as run -- true)

# A program that uses flock on the node takes turns as well.
flock node0 bash -c ": >locked; $holding" locker &
wrapper[locker]=$!
await test -e locked
join patient "$holding"
await grep -q 'held by another program' patient.err
expect '.held_by == {uid: null, user: null, pid: null}'
release locker
await has_started patient
! flock -n node0 true || fail "flock did not have to wait"
release patient

# Such programs do not overtake a job that waits, and one that gives up leaves no lock behind.
rm order locked locker.go
flock node0 bash -c ": >locked; $holding" locker &
wrapper[locker]=$!
await test -e locked
for name in quitter patient; do
    join "$name" true
    await grep -q 'held by another program' "$name.err"
    [[ $name == patient ]] || { kill "${wrapper[quitter]}" && ends_with 143 quitter; }
done
for name in later1 later2; do
    flock node0 sh -c 'echo later >>order; sleep 0.1' &
    wrapper[$name]=$!
done
sleep 0.3
release locker
ends_with 0 patient later1 later2
ran_in_order patient later later

chmod 0 node1
[[ -O user$AS && -r node1 ]] ||
    exits 0 "cannot take turns with other users' jobs: cannot lock $scratch/node1: Permission denied" run --gpu 1 -- true

can_switch_users || exit 0
trap 'rm -rf "/tmp/gpulap-$ada"; clean_up' EXIT

# No queue is kept in another user's runtime folder, as sudo -E would name.
mkdir -m 777 lent
chown "$bob" lent
setpriv --reuid "$ada" --regid "$ada" --clear-groups env XDG_RUNTIME_DIR="$scratch/lent" \
    XDG_STATE_HOME="$scratch/user$ada" ./gpulap run -- true
[[ ! -e lent/gpulap && -d /tmp/gpulap-$ada ]] || fail "another user's folder was used"

# After a logout the runtime folder cannot be made again, so the queue moves to its user's in /tmp.
join early "$holding"
await has_started early
rm -r "user$ada"
join late true
await grep -q 'held by a job of yours' late.err
release early
ends_with 0 late
