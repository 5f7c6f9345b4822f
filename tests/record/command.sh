#!/usr/bin/env bash
# The command's options, files and environment.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # Scripts expand their own variables.
source "$(dirname "$0")/common.sh"

script='open 3 [ pass submit wait ]'

# refused STATUS PATTERN ARGUMENT...
refused() {
    run "$gpulap" record "${@:3}"
    exited "$1"
    has err "$2"
    [[ ! -s out && -z $(ls -A temporary) && $(echo gpulap.json*) == 'gpulap.json*' ]] ||
        fail "it ran the program, or left a file"
}

run "$gpulap" record --help
has out '^Usage: gpulap record'
refused 2 'needs a program'
refused 2 "unknown option '--fast'" --fast echo
refused 2 'needs' --skip
for option in --detail=all --frame-on={exit,call,size} --skip={-1,1x,,99999999999999999999} \
    --frames=0 --duration={0,-1s,5y,nan,inf,s} --every={0,1000001} --overhead={1,0%,101%,nan%} \
    --output={,-}; do
    refused 2 "${option%=*} needs .*, not '${option#*=}'" "$option" echo
done
refused 127 'cannot run ./missing: No such file' ./missing
refused 126 'cannot run ./temporary: Permission denied' ./temporary
refused 1 'cannot write missing/out.json: No such file' -o missing/out.json echo
refused 1 'not a regular file' -o . echo
refused 1 'not a regular file' -o /dev/full echo
TMPDIR=$PWD/missing refused 1 'cannot make a temporary folder' echo

echo typed | run "$gpulap" record sh -c 'cat; echo "$@"' - --live -o
has out '^typed$'
has out '^--live -o$'

# The program inherits no file, and no signal is ignored or blocked on its account.
inherited=(-- sh -c 'ls /proc/$$/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status')
run_bare "${inherited[@]}"
run "$gpulap" record "${inherited[@]}"
same_as_bare

ln -s gpulap.json link.json
record -o link.json -- "$steps" "$script"
frames 3 wait
[[ -L link.json ]] || fail "a link was replaced"

# The limit on a file's size stands in for a full disk. The program's own is lifted.
run bash -c 'ulimit -S -f 8; exec "$@"' - "$gpulap" record -- \
    bash -c 'ulimit -S -f unlimited; exec "$@"' - "$steps" 'open 100 [ pass submit wait ] say:last'
exited 1
has out '^last$'
has err 'cannot write gpulap.json: File too large'
has err '^[1-9][0-9]? frames \(truncated\)'

# A limit that leaves no room for the ring must not end the program.
run bash -c 'ulimit -S -f 1000; exec "$@"' - "$gpulap" record -- "$steps" "$script"
exited 1
has err 'a device went untimed: .*File too large'

LD_PRELOAD=$programs/libunversioned_abi.so ASAN_OPTIONS=verify_asan_link_order=0 \
    run "$gpulap" record printenv LD_PRELOAD
has out 'libunversioned_abi.so:.*libgpulap-preload.so$'

use_copy_in moved
mkdir 'with space'
export TMPDIR="$PWD/with space"
record -- sh -c 'ls "$TMPDIR"; "$0" "$1"' "$steps" "$script"
has out '^gpulap-'
frames 3 wait

rm moved/lib/gpulap/libgpulap-vulkan.so
record_steps "$script"
frames 3 wait
rm gpulap.json
run "$gpulap" record -- true
has err 'lacks its Vulkan layer'
rm -r moved/lib/gpulap/*
refused 1 'cannot find .*libgpulap-preload.so' echo

use_copy_in 'my build'
for TMPDIR in "$PWD/temporary" "$TMPDIR"; do
    unchanged -- "$steps" "$script"
    frames 3 wait
done
