#!/usr/bin/env bash
# Usage: guides.sh BUILD_DIR [GUIDE]...
# Installs gpulap, and follows the native guides with what was installed, each in a folder of its own.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../compare/common.sh"
source "$here/../docs/follow.sh"
project=$(realpath "$here/../..")
trap 'jobs -p | xargs -r kill; wait; rm -rf "$scratch"' EXIT

cmake --install "$build" --prefix "$scratch/prefix" >out
export PATH=$scratch/prefix/bin:$PATH XDG_CACHE_HOME=$scratch/cache BROWSER=true
unset DISPLAY WAYLAND_DISPLAY MAKEFLAGS MAKELEVEL LD_LIBRARY_PATH

# They run on lavapipe even beside a GPU, with a smaller model, fewer frames and fewer rounds.
drivers=(/usr/share/vulkan/icd.d/lvp_icd*.json)
VK_DRIVER_FILES=$(IFS=: && echo "${drivers[*]}")
export VK_DRIVER_FILES
examples=prefix/share/doc/gpulap/examples
sed -i 's/WIDTH = 4096/WIDTH = 256/; s/: 100;/: 4;/; s/% 50 == 49/% 4 == 3/' $examples/{plain,kernel,frame_loop}/main.c
adapt='s/gpulap bench /&--rounds 1 /; s/(kernel|--frames|--c) [0-9]{3,4}( |$)/\1 4\2/
    s/--headless/& --size 16x9/; s/^gpulap .* vkcube/xvfb-run -a &/'
# These name a GPU, or need a GPU's driver or a clear verdict.
gpu_only='^(NVIDIA|The GPU was shared|Frame time excludes|The times of)|^[a-z]+ got faster|is the fastest|Reports compare'

follow_block guide-setup.sh.2
ready=$PWD

programs() {
    follow_guide programs
    ! cmp -s build/examples/plain{,-old} || fail "the edit changed nothing"
    printed 'bench' '(output|presented) is the same'
}

kernels() {
    follow_guide kernels
    printed 'report --row' 'let column = thread \* steps \+ i;'
    printed 'shaders edit build' '(output|presented) is the same'
    printed 'shaders broken' 'output differs'
    for threads in 32 64 128 256; do
        printed 'sweep' "threads=$threads .* (best|tied|slower)"
    done
}

frame_loop() {
    follow_guide frame-loop
    ! cmp -s build/examples/frame-loop{,-old} || fail "the edit changed nothing"
    [[ -x my-build/frame-loop ]] || fail "CMake built nothing"
    for block in guide-frame-loop.c.1 guide-frame-loop.c.2 guide-frame-loop.c.3 guide-frame-loop.c.4; do
        quotes $block "$project/examples/frame_loop/main.c"
    done
    for block in guide-frame-loop.c.5 guide-frame-loop.c.6 guide-frame-loop.c.7; do
        quotes $block "$project/examples/compute/search.c"
    done
}

# A reader takes a moment to type the next command.
wait_until_queued() {
    [[ $2 == 'gpulap run '* ]] || return 0
    until gpulap status --json | jq -e "any(.jobs[]; .pid == $1)" >/dev/null; do
        kill -0 "$1" || fail "it ended early: $2"
        sleep 0.1
    done
}

sharing() {
    started=wait_until_queued follow_guide sharing
    wait
    printed status 'running.*training|training.*running'
    printed status 'waiting.* me | me .*waiting'
}

guides=("${@:2}")
((${#guides[@]})) || guides=(programs kernels frame_loop sharing)
for guide in "${guides[@]}"; do
    cp -a "$ready" "$scratch/$guide"
    cd "$scratch/$guide"
    guide_folder=$PWD
    "$guide"
done
