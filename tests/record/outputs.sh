#!/usr/bin/env bash
# gpulap record loses no other recording by writing its own.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

script='open 100 [ pass submit wait ]'

# counts FILE FILTER
counts() {
    "$gpulap" report --json "$1" | jq -e "$2" >/dev/null || fail "$1 does not satisfy: $2"
}

record_steps 'open 3 [ pass submit wait ]'
chmod 600 gpulap.json
cp gpulap.json before

# The limit on a file's size stands in for a full disk. The program's own is lifted.
run bash -c 'ulimit -S -f 8; exec "$@"' - "$gpulap" record -- \
    bash -c 'ulimit -S -f unlimited; exec "$@"' - "$steps" "$script"
exited 1
cmp gpulap.json before || fail "the earlier recording was lost"
has err 'gpulap.json stays as it was, so this recording is in .*/gpulap.aside.json'
counts gpulap.aside.json '.frames.seen > 0 and (.complete | not)'

run "$gpulap" record -- "$steps" "$script"
counts gpulap.json '.frames.seen == 100'
[[ $(stat -c %a gpulap.json) == 600 ]] || fail "the mode was lost"

# Another command finishes at the same path during the run.
# shellcheck disable=SC2016
run "$gpulap" record -- sh -c '"$0" "$1"; cp before gpulap.json' "$steps" "$script"
exited 0
cmp gpulap.json before || fail "the other writer's recording was lost"
counts gpulap.aside.json '.frames.seen == 100'

# shellcheck disable=SC2016
STEPS=$steps SCRIPT='open 3 [ pass submit wait ]' run "$gpulap" bench --no-queue --rounds 2 \
    --frames 2 --skip 0 --save base.json 'echo theirs >base.json; "$STEPS" "$SCRIPT"'
exited 1
has base.json '^theirs$'
has base.aside.json 'gpulap-baseline'

# A program's own recording has graphs, which the command's lacks.
rm gpulap*.json
for _ in 'on a new path' 'over earlier recordings'; do
    run "$gpulap" record -- "$build/tests/device/graph_recorder" gpulap.json
    exited 0
    counts gpulap.json '.complete and (.graphs | length) > 0'
done

! compgen -G '*partial*' || fail "a draft was left"
