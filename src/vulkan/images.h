/* The program's images, those of its swapchains, and its views of them. */
#ifndef LAP_VULKAN_IMAGES_H
#define LAP_VULKAN_IMAGES_H

#include "base/texels.h"
#include "vulkan/memory.h"
#include "watch/bound_set.h"
#include "watch/guess.h"

/* The start of anything that a render pass can be named after. Objects refer to others by handle,
 * so that a name which comes later still counts. The objects' lock guards the label. */
typedef struct lap_vk_target {
    lap_vk_object object;
    lap_guess label;
} lap_vk_target;

typedef struct lap_vk_image {
    lap_vk_target target;
    VkImage handle;
    lap_texture_shape shape;
    VkFormat format;
    VkImageUsageFlags usage;
    bool linear;
    VkSwapchainKHR swapchain; /* The one that owns it, if any does. */
    bool presentable;
    bool disjoint; /* Its planes are bound one by one. */
    lap_vk_tenant tenant;
} lap_vk_image;

typedef struct lap_vk_view {
    lap_vk_target target;
    VkImage image;
    VkFormat format;
    uint32_t size[3], samples; /* Of its first level. Zeros if its image is not known. */
    lap_bound bound;
    const lap_entry *attachment; /* Once it has been one. The objects' lock guards it. */
} lap_vk_view;

/* For a target of any kind. Takes the objects' lock. */
void lap_vk_label_target(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id,
                         lap_guess label);

/* It takes no lock. */
static inline lap_bound lap_vk_bound_view(lap_vk_device *device, uint64_t id) {
    const lap_vk_view *view = lap_vk_find_object(device, LAP_VK_VIEW, id);
    return view ? view->bound : (lap_bound){.texture = true};
}

/* The program has made it. */
void lap_vk_keep_swapchain(lap_vk_device *device, VkSwapchainKHR made,
                           const VkSwapchainCreateInfoKHR *info);

#endif
