#!/usr/bin/env bash
# Two runs of a set-up script at once: one does the work, and the other waits for it.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # A mock's code is expanded when it runs.
source "$(dirname "$0")/common.sh"
unset GPULAP_DAWN GPULAP_EMSCRIPTEN GPULAP_PROGRAMS

for program in grep mktemp sed sleep; do
    ln -s "$(type -P $program)" bin/
done
export here=$PWD
trap ': >"$here/go"; wait; rm -rf "$scratch"' EXIT

# slow_mock NAME CODE: runs the code only once there is a file called go.
slow_mock() {
    mock "$1" ': >"$here/begun"; until [[ -e $here/go ]]; do sleep 0.02; done; '"$2"
}

# start NAME SCRIPT ARGUMENT...
start() {
    PATH=$PWD/bin "$project/scripts/$2" "${@:3}" >"$1.out" 2>"$1.err" &
}

# take_turns INSTALLER CALLS SCRIPT ARGUMENT...: the installer is called so many times in all.
take_turns() {
    rm -f begun go
    : >calls
    : >second.err
    start first "${@:3}"
    local first=$!
    until [[ -e begun ]]; do
        kill -0 $first || fail "$3 ended early: $(<first.err)"
        sleep 0.02
    done
    rm begun
    start second "${@:3}"
    local second=$!
    until grep -q waiting second.err; do
        [[ ! -e begun ]] || fail "two runs of $3 installed at once"
        kill -0 $second || fail "the second $3 did not wait: $(<second.err)"
        sleep 0.02
    done
    : >go
    wait $first || fail "the first $3 failed: $(<first.err)"
    wait $second || fail "the second $3 failed: $(<second.err)"
    cmp first.out second.out || fail "the two runs of $3 disagree"
    (($(grep -c "^$1 " calls) == $2)) || fail "$3 did its work twice"
}

to_prefix='until [[ $1 == --prefix ]]; do shift; done; '

mkdir -p wgpu/{include,lib}
echo x | tee wgpu/include/{webgpu,wgpu}.h >wgpu/lib/libwgpu_native.so
slow_mock micromamba "$to_prefix"'cp -r wgpu "$2"'
take_turns micromamba 1 get-wgpu.sh 'my build/wgpu'

mock python3
mock emcmake
mock emcc 'echo 4.0.9'
mkdir -p sdk/{bin,lib/emscripten-4.0.9}
mv bin/{emcc,emcmake} sdk/bin
touch sdk/lib/emscripten-4.0.9/.emscripten
slow_mock micromamba "$to_prefix"'cp -r sdk "$2"'
take_turns micromamba 2 get-emscripten.sh 'my build/emscripten'

mock uname 'echo Linux x86_64'
mock google-chrome
touch bin/libvk_swiftshader.so
mock tar
mock nm '[[ $1 == --dynamic ]] && echo "10 T napi_register_module_v1" || echo "20 t wgpuCreateInstance"'
mock cc 'while read -r _; do :; done'
slow_mock npm ': >"$4/package.tgz"; echo package.tgz'
take_turns npm 2 get-dawn.sh 'my build/dawn'

slow_mock micromamba "$to_prefix"'mkdir "$2"'
mock npm
take_turns micromamba 1 get-programs.sh 'my build/programs'

# This one fills a folder of the project, so it gets a copy.
mkdir -p copy/web
cp -r "$project/scripts" copy
echo '{}' >copy/web/package-lock.json
project=$PWD/copy
mock node
slow_mock npm 'rm -rf node_modules; mkdir node_modules'
take_turns npm 1 get-web-packages.sh bundle
