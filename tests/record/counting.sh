# shellcheck shell=bash
# Sourced by the tests that count Vulkan commands, with a layer of the user's own.
# shellcheck source=tests/record/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

layers=$scratch/layers
mkdir "$layers"
jq -n --arg library "$programs/libcounting_layer.so" '{file_format_version: "1.1.2", layer: {
    name: "VK_LAYER_TEST_counting", type: "GLOBAL", library_path: $library, api_version: "1.4.0",
    implementation_version: "1", description: "Counts commands"}}' >"$layers/counting.json"
export VK_ADD_LAYER_PATH=$layers VK_INSTANCE_LAYERS=VK_LAYER_TEST_counting

# These two print what reached the driver in the last run.
stamps() {
    sed -n 's/^stamps \([0-9]*\),.*/\1/p' out
}

resets() {
    sed -n 's/^stamps .*, reset commands //p' out
}
