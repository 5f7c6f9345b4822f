#!/usr/bin/env bash
# scripts/get-emscripten.sh: each source, and each way to fail.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # A mock's code is expanded when it runs.
source "$(dirname "$0")/common.sh"
unset GPULAP_EMSCRIPTEN

ln -s "$(type -P mktemp)" "$(type -P sed)" bin/
mock python3
mock emcmake

get() {
    run_script get-emscripten.sh 'my build/emscripten'
}

# emcc_of VERSION STATUS_OF_A_LINK
emcc_of() {
    mock emcc "[[ \$1 == -dumpversion ]] && echo $1 || exit $2"
}

gives() {
    succeeds get
    [[ $(<out) == "$PWD/$1" ]] || fail "it did not print $1"
}

emcc_of 4.0.20 0
gives bin
mkdir theirs
cp bin/{emcc,emcmake} theirs
for unsuitable in '3.1.6 0' '4.0.20 1'; do
    emcc_of "${unsuitable% *}" "${unsuitable#* }"
    refused 'please put Emscripten 4' get
    has err 'older than version 4, or cannot link'
done
GPULAP_EMSCRIPTEN=theirs gives theirs
GPULAP_EMSCRIPTEN=missing refused "GPULAP_EMSCRIPTEN ('missing')" get
rm bin/emcc

# A failed installation is begun again.
mock micromamba 'exit 1'
refused 'could not provide emscripten' get
mock micromamba 'until [[ $1 == --prefix ]]; do shift; done
    mkdir -p "$2/lib/emscripten-4.0.9"; cp -r theirs "$2/bin"
    echo "BINARYEN_ROOT = old" >"$2/lib/emscripten-4.0.9/.emscripten"'
gives 'my build/emscripten/sdk/bin'
has calls '--override-channels --channel conda-forge binaryen='
lacks 'my build/emscripten/sdk/lib/emscripten-4.0.9/.emscripten' old
gives 'my build/emscripten/sdk/bin'
lacks calls .

mv 'my build/emscripten' shared
GPULAP_EMSCRIPTEN=shared gives shared/sdk/bin
mkdir -p 'my build/emscripten/mine'
refused 'in the way' get
[[ -d 'my build/emscripten/mine' ]] || fail "a folder that was in the way is gone"
