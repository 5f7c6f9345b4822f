#!/usr/bin/env bash
# The Vulkan layer is switched on, and the user's own layers and variables stay in force.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # Scripts expand their own arguments.
source "$(dirname "$0")/counting.sh"

program=("$steps" 'open 3 [ pass submit wait ] release')

# through_both [COMMAND]...: the command starts the program, which then has both layers.
through_both() {
    record --api vulkan -- "$@" "${program[@]}"
    exited 0
    frames 3 wait
    holds 'passes == {advance: 3}'
    (($(stamps) > 0)) || fail "the user's layer is not below gpulap's"
}

through_both
VK_LAYER_PATH=$layers VK_ADD_LAYER_PATH='' through_both
VK_LOADER_LAYERS_DISABLE='~all~' VK_LOADER_LAYERS_ENABLE='*counting' through_both
VK_IMPLICIT_LAYER_PATH=$scratch/none through_both
through_both env VK_LAYER_PATH="$layers" VK_INSTANCE_LAYERS=VK_LAYER_TEST_counting

# The user's implicit layers are found where they were.
mkdir -p own/vulkan/implicit_layer.d
jq '.layer.disable_environment = {NO_COUNTING: "1"}' "$layers/counting.json" \
    >own/vulkan/implicit_layer.d/counting.json
VK_ADD_LAYER_PATH='' VK_INSTANCE_LAYERS='' XDG_CONFIG_DIRS=$PWD/own \
    record --api vulkan -- "${program[@]}"
frames 3 wait
has out '^stamps '
XDG_CONFIG_DIRS='' run "$gpulap" record printenv XDG_CONFIG_DIRS
has out '^/etc/xdg:'

GPULAP_NO_LAYER=1 run "$gpulap" record --api vulkan -- "${program[@]}"
[[ $(stamps) == 0 ]] || fail "the user's GPULAP_NO_LAYER was overruled"

# wgpu-py fails to start if WGPU_DEBUG is 1.
labels=(printenv GGML_VK_DEBUG_MARKERS WGPU_DEBUG WGPU_DISCARD_HAL_LABELS)
run "$gpulap" record "${labels[@]}"
[[ $(xargs <out) == '1-for-names true 0' ]] || fail "labels were not switched on"
WGPU_DEBUG=0 run "$gpulap" record "${labels[@]}"
[[ $(xargs <out) == '1-for-names 0 0' ]] || fail "the user's variable was overruled"
run "$gpulap" record --api webgpu "${labels[@]}"
[[ ! -s out ]] || fail "variables were set for a layer that is off"

run "$gpulap" record --api metal true
exited 2
has err "needs webgpu or vulkan, not 'metal'"

run "$gpulap" bench --api vulkan --no-queue --rounds 2 --json "${program[*]@Q}"
exited 0
has out advance

# The innermost command records, with its own copy of the layer and its own choice of API.
outer=$gpulap
use_copy_in 'a copy: moved'
through_both
for api in webgpu vulkan; do
    rm -f gpulap.json
    run "$outer" record --api $api -o outer.json -- "$gpulap" record --api vulkan -- \
        env VK_LOADER_DEBUG=layer "${program[@]}"
    exited 0
    [[ ! -e outer.json ]] || fail "both commands recorded"
    lacks err "Insert instance layer.*\\($build/lib/gpulap"
    read_recording
    frames 3 wait
done
run "$outer" record -o outer.json -- "$gpulap" record --api webgpu -- \
    env --unset=LD_PRELOAD "${program[@]}"
[[ $(stamps) == 0 ]] || fail "the outer command's layer stayed on"
