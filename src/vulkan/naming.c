#include "vulkan/naming.h"

#include "vulkan/hooks.h"

#include <stdlib.h>

struct lap_vk_naming {
    lap_vk_pipeline unknown;
};

bool lap_vk_start_naming(lap_vk_device *device) {
    device->naming = calloc(1, sizeof *device->naming);
    if (device->naming)
        device->naming->unknown.name = lap_intern(&device->frames.names, "compute", SIZE_MAX);
    return device->naming != NULL;
}

void lap_vk_stop_naming(lap_vk_device *device) {
    free(device->naming);
    device->naming = NULL;
}

const lap_vk_pipeline *lap_vk_pipeline_of(lap_vk_device *device, uint64_t id) {
    (void)id;
    return &device->naming->unknown;
}

const char *lap_vk_label(lap_vk_device *device, const char *text) {
    return text && *text ? lap_intern(&device->frames.names, text, SIZE_MAX) : NULL;
}

lap_guess lap_vk_target_of_pass(lap_vk_device *device, const VkRenderPassBeginInfo *begin) {
    (void)device;
    VkExtent2D size = begin->renderArea.extent;
    return lap_guess_for_target((lap_label){0}, false, size.width, size.height);
}

lap_guess lap_vk_target_of_rendering(lap_vk_device *device, const VkRenderingInfo *rendering) {
    (void)device;
    VkExtent2D size = rendering->renderArea.extent;
    return lap_guess_for_target((lap_label){0}, rendering->colorAttachmentCount == 0, size.width,
                                size.height);
}

bool lap_vk_is_multiview(lap_vk_device *device, VkRenderPass pass) {
    (void)device;
    (void)pass;
    return true;
}

const char *lap_vk_name_pass(lap_vk_device *device, const lap_pass_clues *clues,
                             const lap_guess *target) {
    return lap_intern(&device->frames.names, lap_guess_for_pass(clues, target).text, SIZE_MAX);
}

const lap_vk_hook lap_vk_naming_hooks[] = {{0}};
