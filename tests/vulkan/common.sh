# shellcheck shell=bash
# Sourced by the tests of the Vulkan layer. They have all that those of gpulap record have, but
# steps/state.h describes the scripts that they give to `steps`.
# shellcheck source=tests/record/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../record/common.sh"

programs=$build/tests/vulkan
steps=$programs/vulkan_steps

use_driver() {
    export VK_ICD_FILENAMES=$1 VK_DRIVER_FILES=$1
}

on_lavapipe() {
    use_driver "$(echo /usr/share/vulkan/icd.d/lvp_icd*.json | tr ' ' :)"
}

on_lavapipe

# From here on, programs run over the Khronos layer, whose messages go to their standard output.
validate() {
    cat >vk_layer_settings.txt <<END
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = stdout
khronos_validation.report_flags = error,warn
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
END
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    export VK_LAYER_SETTINGS_PATH=$scratch/vk_layer_settings.txt
}
