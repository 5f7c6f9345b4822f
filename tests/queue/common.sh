# shellcheck shell=bash
# Sourced by the queue's tests, whose arguments are the gpulap command and the folder of their
# helper programs. Each has a queue, settings and a history of its own.
set -euo pipefail

gpulap=$1
# shellcheck disable=SC2034
helpers=$2
scratch=$(realpath "$(mktemp -d)")
cd "$scratch"
export XDG_RUNTIME_DIR=$scratch/run XDG_CONFIG_HOME=$scratch/config XDG_STATE_HOME=$scratch/state
unset "${!GPU_QUEUE@}" "${!PFX_@}" PGPU_CLASS GPULAP_GPU
mkdir -p run config/gpulap
declare -A wrapper

# A job ends with its wrapper.
clean_up() {
    local pid
    for pid in $(jobs -p); do
        kill -KILL "$pid" 2>/dev/null || true
    done
    wait 2>/dev/null
    cd / && rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    "$gpulap" status >&2 || true
    tail -n 40 out ./*err order >&2 2>/dev/null || true
    exit 1
}

# Plain files stand in for the GPUs' nodes, so that no test waits for a real one.
touch node{0..2} node63
configure() {
    printf '%s\n' CGROUP=off "LOCK=$scratch/node" "$@" >config/gpulap/config
}
configure GPU_SLOTS=1

can_switch_users() {
    setpriv --reuid 61001 --regid 61001 --clear-groups test -x "${scratch%/*}" 2>/dev/null
}

# Lists two uids that no account has, gives each a folder, and puts gpulap where they can reach it.
# Where this test cannot become them, the folders stay its own, and so hold two queues of one user.
add_users() {
    can_switch_users || echo "Only root can run jobs as two users, so two queues of one stand in."
    users=()
    local user
    for ((user = 50000 + $$ % 5000 * 2; ${#users[@]} < 2; user++)); do
        id "$user" &>/dev/null || [[ -e /tmp/gpulap-$user ]] || users+=("$user")
    done
    cp "$gpulap" gpulap
    touch order
    chmod -R a+rwX .
    chmod a-w node*
    umask 0
    for user in "${users[@]}"; do
        mkdir -m 700 "user$user"
        ! can_switch_users || chown "$user" "user$user"
    done
}

# await COMMAND...: until it succeeds.
await() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.02
    done
}

# Whether the status satisfies a jq filter, in which job("a") is the job with that name.
status_is() {
    "$gpulap" status --json >out &&
        jq -e 'def job($name): first(.jobs[] | select(.label | endswith(" " + $name))) // {}; '"$1" \
            out >/dev/null
}

expect() {
    status_is "$1" || fail "the status does not satisfy: $1"
}

await_state() {
    await status_is "job(\"$1\").state == \"$2\""
}

# submit NAME SCRIPT [OPTION]...: a job of class clip, in a session of its own, that has the name as
# its $0. It adds that to the file "order" as it starts. Returns once it is in the queue.
submit() {
    rm -f "$1.started" "$1.go"
    "$gpulap" run --class clip --as "$1" "${@:3}" -- \
        bash -c "echo \$0 >>order; echo \$\$ >\$0.pid; : >\$0.started; $2" "$1" 2>"$1.err" &
    wrapper[$1]=$!
    await is_submitted "$1"
}

is_submitted() {
    [[ -e $1.started ]] ||
        status_is "job(\"$1\").state and (.paused or any(.jobs[]; .state == \"running\"))"
}

# Scripts that run until they are released.
# shellcheck disable=SC2016,SC2034
holding='until [[ -e $0.go ]]; do sleep 0.02; done'
# shellcheck disable=SC2016,SC2034
turning='until [[ -e $0.go ]]; do pgpu turn; echo >>$0.turns; sleep 0.05; done'

has_started() {
    [[ -e $1.started ]]
}

is_gone() {
    local stat
    ! stat=$(cat "/proc/$1/stat" 2>/dev/null) || [[ $stat == *') Z '* ]]
}

is_stopped() {
    [[ $(<"/proc/$1/stat") == *') T '* ]]
}

# ends_with STATUS NAME...
ends_with() {
    local name status
    for name in "${@:2}"; do
        await is_gone "${wrapper[$name]}"
        wait "${wrapper[$name]}" 2>/dev/null && status=0 || status=$?
        ((status == $1)) || fail "$name ended with $status, not $1"
    done
}

release() {
    touch "${@/%/.go}"
    ends_with 0 "$@"
}

# Also starts a new list.
ran_in_order() {
    [[ $(xargs <order) == "$*" ]] || fail "the order is not: $*"
    rm order
}

# exits STATUS TEXT ARGUMENT...: gpulap's status, and what it says on standard error.
exits() {
    local status=0
    "$gpulap" "${@:3}" >out 2>err || status=$?
    ((status == $1)) || fail "exit status $status, not $1, from: ${*:3}"
    if [[ $2 ]]; then grep -Fq -- "$2" err; else [[ ! -s err ]]; fi || fail "no '$2' from: ${*:3}"
}

as_pgpu() {
    (exec -a pgpu "$gpulap" "$@") >out
}

holds() {
    jq -e "$1" out >/dev/null || fail "the JSON does not satisfy: $1"
}

has_no_files() {
    [[ -z $(ls run/gpulap/gpu0/turns) ]]
}
