#!/usr/bin/env bash
# scripts/get-wgpu.sh: each source, and each way to fail. Arguments: wgpu's headers and library.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # A mock's code is expanded when it runs.
source "$(dirname "$0")/common.sh"

pack_release "$1" "$2"
library=lib/$(basename "$2")
mock uname 'echo Linux aarch64'

get() {
    run_script get-wgpu.sh 'my build/wgpu'
}

gets_wgpu() {
    succeeds get
    [[ $(<out) == "$PWD/my build/wgpu" ]] || fail "the prefix is not all that was printed"
    cmp "release/$library" "my build/wgpu/$library" || fail "the library differs"
    [[ $(ls -A 'my build') == wgpu ]] || fail "left behind: $(ls -A 'my build')"
    succeeds get
    lacks calls .
    rm -r 'my build'
}

gets_nothing() {
    refused "$1" get
    lacks out .
    [[ -z $(ls -A 'my build' 2>/dev/null) ]] || fail "left behind: $(ls -A 'my build')"
}

# WGPU_ROOT and WGPU_ARCHIVE come before the network.
mock micromamba 'exit 1'
mock curl 'exit 6'
WGPU_ROOT=release succeeds get
[[ $(<out) == "$PWD/release" && ! -e 'my build' ]] || fail "WGPU_ROOT was not used as it is"
WGPU_ROOT=missing gets_nothing "WGPU_ROOT ('missing') must be a prefix"
WGPU_ROOT=release/lib gets_nothing 'must be a prefix'
lacks calls .

WGPU_ARCHIVE=release.zip gets_wgpu
WGPU_ARCHIVE=missing.zip gets_nothing 'is not a file'
head -c 100000 release.zip >cut.zip
cp release.zip altered.zip
printf 'not what was here' | dd of=altered.zip bs=1 seek=200000 conv=notrunc status=none
echo '<html>Not Found</html>' >page.zip
for archive in cut.zip altered.zip page.zip; do
    WGPU_ARCHIVE=$archive gets_nothing "$archive is damaged"
done
(cd release && cmake -E tar cf ../headers.zip --format=zip include)
WGPU_ARCHIVE=headers.zip gets_nothing 'does not have'
lacks calls .

# A client that fails gives way to the download.
gets_nothing 'download failed.*WGPU_ARCHIVE'
has calls '^micromamba create .* --override-channels --channel conda-forge wgpu-native=27 '
has calls '^curl .*/v27.0.4.0/wgpu-linux-aarch64-release.zip$'
rm bin/micromamba

mock conda 'until [[ $1 == --prefix ]]; do shift; done; echo chatter; cp -r release "$2"'
gets_wgpu
rm bin/conda

download='until [[ $1 == --output ]]; do shift; done; cp release.zip "$2"'
mock curl "$download"'; kill -KILL $PPID'
! get || fail "the run was not interrupted"
[[ ! -e 'my build/wgpu' ]] || fail "an interrupted run left a prefix"
mock curl "$download"
gets_wgpu

mock uname 'echo Linux riscv64'
gets_nothing 'Linux riscv64. Set WGPU_ROOT'

mkdir -p 'my build/wgpu/mine'
WGPU_ARCHIVE=release.zip refused 'in the way' get
[[ -d 'my build/wgpu/mine' ]] || fail "a folder that was in the way is gone"
