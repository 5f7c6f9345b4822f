#include "vulkan/naming_state.h"

#include "channel/session.h"

#include <stdlib.h>

bool lap_vk_start_naming(lap_vk_device *device) {
    lap_vk_naming *naming = device->naming = calloc(1, sizeof *naming);
    if (!naming)
        return false;
    naming->unknown.guess = lap_guess_for_pipeline((lap_label){0}, (lap_guess){0}, (lap_guess){0});
    naming->unknown.name = lap_intern(&device->frames.names, naming->unknown.guess.text, SIZE_MAX);
    return true;
}

void lap_vk_stop_naming(lap_vk_device *device) {
    lap_vk_naming *naming = device->naming;
    if (!naming)
        return;
    for (size_t number = 0; number < LAP_COUNT(naming->rows); number++)
        free(naming->rows[number]);
    free(naming);
    device->naming = NULL;
}

const char *lap_vk_label(lap_vk_device *device, const char *text) {
    return text && *text ? lap_frames_name(&device->frames, (lap_label){text, SIZE_MAX}) : NULL;
}

const char *lap_vk_name_pass(lap_vk_device *device, const lap_pass_clues *clues,
                             const lap_guess *target) {
    lap_guess guess = lap_guess_for_pass(clues, target);
    const lap_vk_pipeline *only = clues->more_pipelines ? NULL : clues->first_pipeline;
    /* Effects that each draw with one shader often share a target, or its size. */
    lap_shader_tag tag = only && guess.rank != LAP_RANK_GROUP ? only->tag : (lap_shader_tag){0};
    return lap_frames_name(&device->frames,
                           (lap_label){lap_join_shader_tag(guess.text, tag).text, SIZE_MAX});
}

static const char *advice_for(const lap_vk_device *device) {
    const lap_vk_instance *instance = device->instance;
    if (strcmp(instance->engine, "Dawn") == 0 && !device->naming->has_object_names)
        return "Dawn passes on the labels of shaders and textures with its toggle "
               "use_user_defined_labels_in_backend, and entry points with disable_symbol_renaming";
    if (instance->is_wgpu && !instance->has_debug_utils)
        return "wgpu passes on labels with InstanceFlags::DEBUG, which WGPU_DEBUG sets only if the "
               "program calls with_env; without them, give each entry point a name of its own";
    if (instance->is_ggml && !instance->has_debug_utils)
        return "Recent versions of ggml name their pipelines if GGML_VK_DEBUG_MARKERS=1 reaches "
               "the program";
    return NULL;
}

void lap_vk_advise_on_names(const lap_vk_device *device) {
    static atomic_flag advised = ATOMIC_FLAG_INIT;
    const char *advice = advice_for(device);
    if (advice && !atomic_flag_test_and_set(&advised))
        lap_note_message("several of its pipelines have no name. %s", advice);
}
