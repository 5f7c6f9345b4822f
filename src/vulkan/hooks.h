/* The functions that the layer answers for. Each file lists its own, and layer.c lists the files.
 */
#ifndef LAP_VULKAN_HOOKS_H
#define LAP_VULKAN_HOOKS_H

#include "vulkan/functions.h"

/* The name has no vk. It serves the KHR, EXT and AMD aliases too, unless they have their own. */
typedef struct lap_vk_hook {
    const char *name;
    PFN_vkVoidFunction function;
} lap_vk_hook;

/* For a function named on_NAME, whose type it checks. */
#define LAP_VK_HOOK(name)                                                                          \
    { #name, (PFN_vkVoidFunction)(1 ? on_##name : (PFN_vk##name)0) }
/* For one that the headers may be too old to declare. */
#define LAP_VK_NEW_HOOK(name)                                                                      \
    { #name, (PFN_vkVoidFunction)on_##name }

/* Each ends with an empty hook. A hook is handed out only where the next layer has the function.
 * It may be called for any device, watched or not. */
extern const lap_vk_hook lap_vk_instance_hooks[], lap_vk_device_hooks[];
extern const lap_vk_hook lap_vk_command_hooks[], lap_vk_secondary_hooks[], lap_vk_pass_hooks[],
    lap_vk_barrier_hooks[], lap_vk_binding_hooks[], lap_vk_work_hooks[], lap_vk_label_hooks[],
    lap_vk_submit_hooks[], lap_vk_wait_hooks[], lap_vk_present_hooks[];
extern const lap_vk_hook lap_vk_module_hooks[], lap_vk_pipeline_hooks[], lap_vk_attachment_hooks[],
    lap_vk_object_name_hooks[], lap_vk_memory_hooks[], lap_vk_buffer_hooks[], lap_vk_image_hooks[],
    lap_vk_layout_hooks[], lap_vk_descriptor_hooks[], lap_vk_census_hooks[], lap_vk_binary_hooks[];
/* These come before all others on a device that has `outputs`. */
extern const lap_vk_hook lap_vk_check_hooks[];
/* These stand in for all others on a device that has `resets`. */
extern const lap_vk_hook lap_vk_reset_hooks[];

#endif
