#include "vulkan/images.h"

#include "vulkan/census.h"
#include "vulkan/formats.h"
#include "vulkan/hooks.h"

#include <stdlib.h>

typedef struct swapchain {
    lap_vk_object object;
    /* Of each of its images. */
    lap_texture_shape shape;
    VkFormat format;
    VkImageUsageFlags usage;
} swapchain;

void lap_vk_label_target(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id,
                         lap_guess label) {
    lap_lock(&device->objects.mutex);
    lap_vk_target *found = lap_vk_find_object(device, kind, id);
    if (found)
        found->label = label;
    if (found && kind == LAP_VK_IMAGE)
        lap_vk_label_tenant(device, &((lap_vk_image *)found)->tenant, label.text);
    lap_unlock(&device->objects.mutex);
}

static void release_image(lap_vk_device *device, void *object) {
    lap_vk_evict(device, &((lap_vk_image *)object)->tenant);
    free(object);
}

/* With the lock. A driver may free a swapchain's images as soon as that is retired, and give their
 * handles to others. */
static void forget_if_retired(lap_vk_device *device, VkImage image, VkSwapchainKHR new_owner) {
    lap_vk_image *known = lap_vk_find_object(device, LAP_VK_IMAGE, LAP_VK_ID(image));
    if (known && known->swapchain && known->swapchain != new_owner) {
        known->target.object.copies = 1;
        lap_vk_remove_object(device, LAP_VK_IMAGE, LAP_VK_ID(image));
    }
}

static VkResult on_CreateImage(VkDevice handle, const VkImageCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkImage *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreateImage(handle, info, allocator, made);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    const VkImageSwapchainCreateInfoKHR *alias =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
    bool volume = info->imageType == VK_IMAGE_TYPE_3D, presentable = alias && alias->swapchain;
    lap_vk_image *added = malloc(sizeof *added);
    if (added)
        *added = (lap_vk_image){.target.object.release = release_image,
                                .shape = {.block = lap_vk_block_of(info->format),
                                          .volume = volume,
                                          .width = info->extent.width,
                                          .height = info->extent.height,
                                          .layers = volume ? info->extent.depth : info->arrayLayers,
                                          .mips = info->mipLevels,
                                          .samples = info->samples},
                                .handle = *made,
                                .format = info->format,
                                .usage = info->usage,
                                .linear = info->tiling == VK_IMAGE_TILING_LINEAR,
                                .presentable = presentable,
                                .disjoint = info->flags & VK_IMAGE_CREATE_DISJOINT_BIT};
    lap_lock(&device->objects.mutex);
    forget_if_retired(device, *made, VK_NULL_HANDLE);
    if (lap_vk_add_object(device, LAP_VK_IMAGE, LAP_VK_ID(*made), added) && !presentable)
        lap_vk_admit(device, &added->tenant, LAP_OBJECT_TEXTURE);
    lap_unlock(&device->objects.mutex);
    return result;
}

/* Its texels' bytes are the same on every driver. Only where they are not known is the driver
 * asked. */
static void see_binding(lap_vk_device *device, VkImage bound, VkDeviceMemory memory,
                        VkDeviceSize offset) {
    lap_vk_image *found = lap_vk_find_object(device, LAP_VK_IMAGE, LAP_VK_ID(bound));
    if (!found || found->presentable)
        return;
    VkMemoryRequirements needs = {.size = (uint64_t)lap_texture_bytes(found->shape)};
    if (needs.size == 0 && !found->disjoint)
        device->next.GetImageMemoryRequirements(device->handle, bound, &needs);
    lap_lock(&device->objects.mutex);
    if (found->disjoint)
        lap_vk_bind_in_pieces(device, memory, LAP_OBJECT_TEXTURE);
    else
        lap_vk_bind_tenant(device, &found->tenant, memory, offset, needs.size);
    lap_unlock(&device->objects.mutex);
}

static VkResult on_BindImageMemory(VkDevice handle, VkImage bound, VkDeviceMemory memory,
                                   VkDeviceSize offset) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.BindImageMemory(handle, bound, memory, offset);
    if (result == VK_SUCCESS && lap_vk_is_timed(device))
        see_binding(device, bound, memory, offset);
    return result;
}

static VkResult on_BindImageMemory2(VkDevice handle, uint32_t count,
                                    const VkBindImageMemoryInfo *infos) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.BindImageMemory2(handle, count, infos);
    for (uint32_t at = 0; result == VK_SUCCESS && lap_vk_is_timed(device) && at < count; at++)
        see_binding(device, infos[at].image, infos[at].memory, infos[at].memoryOffset);
    return result;
}

void lap_vk_keep_swapchain(lap_vk_device *device, VkSwapchainKHR made,
                           const VkSwapchainCreateInfoKHR *info) {
    swapchain facts = {.shape = {.block = lap_vk_block_of(info->imageFormat),
                                 .width = info->imageExtent.width,
                                 .height = info->imageExtent.height,
                                 .layers = info->imageArrayLayers,
                                 .mips = 1,
                                 .samples = 1},
                       .format = info->imageFormat,
                       .usage = info->imageUsage};
    lap_vk_keep_copy(device, VK_SUCCESS, LAP_VK_SWAPCHAIN, &made, &facts, sizeof facts);
}

static VkResult on_GetSwapchainImagesKHR(VkDevice handle, VkSwapchainKHR owner, uint32_t *count,
                                         VkImage *images) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.GetSwapchainImagesKHR(handle, owner, count, images);
    if (result < VK_SUCCESS || !images || !lap_vk_is_timed(device))
        return result;
    const swapchain *found = lap_vk_find_object(device, LAP_VK_SWAPCHAIN, LAP_VK_ID(owner));
    lap_vk_image facts = {.swapchain = owner, .presentable = true};
    if (found) {
        facts.shape = found->shape;
        facts.format = found->format;
        facts.usage = found->usage;
    }
    for (uint32_t index = 0; index < *count; index++) {
        facts.handle = images[index];
        lap_lock(&device->objects.mutex);
        forget_if_retired(device, images[index], owner);
        lap_unlock(&device->objects.mutex);
        lap_vk_keep_copy(device, VK_SUCCESS, LAP_VK_IMAGE, &images[index], &facts, sizeof facts);
    }
    return result;
}

static bool is_of_swapchain(void *image, void *owner) {
    return ((const lap_vk_image *)image)->swapchain == *(const VkSwapchainKHR *)owner;
}

static void on_DestroySwapchainKHR(VkDevice handle, VkSwapchainKHR destroyed,
                                   const VkAllocationCallbacks *allocator) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (destroyed && lap_vk_is_timed(device)) {
        lap_lock(&device->objects.mutex);
        lap_vk_visit_objects(device, LAP_VK_IMAGE, is_of_swapchain, &destroyed);
        lap_vk_remove_object(device, LAP_VK_SWAPCHAIN, LAP_VK_ID(destroyed));
        lap_unlock(&device->objects.mutex);
    }
    device->next.DestroySwapchainKHR(handle, destroyed, allocator);
}

/* The counts may stand for all that remain. A flat view of a volume shows slices as layers. */
static lap_texture_shape part_shown(lap_texture_shape whole, const VkImageViewCreateInfo *info) {
    const VkImageSubresourceRange *range = &info->subresourceRange;
    lap_texture_shape part = whole;
    part.first_mip = range->baseMipLevel;
    part.mips = LAP_MIN(range->levelCount, whole.mips - range->baseMipLevel);
    part.volume = info->viewType == VK_IMAGE_VIEW_TYPE_3D;
    uint32_t layers = whole.volume ? lap_size_at_mip(whole.layers, part.first_mip) : whole.layers;
    if (!part.volume)
        part.layers = LAP_MIN(range->layerCount, layers - range->baseArrayLayer);
    return part;
}

static lap_vk_view describe_view(lap_vk_device *device, const VkImageViewCreateInfo *info) {
    lap_vk_view view = {.image = info->image, .format = info->format, .bound.texture = true};
    const lap_vk_image *whole = lap_vk_find_object(device, LAP_VK_IMAGE, LAP_VK_ID(info->image));
    if (!whole)
        return view;
    lap_texture_shape part = part_shown(whole->shape, info);
    view.size[0] = lap_size_at_mip(part.width, part.first_mip);
    view.size[1] = lap_size_at_mip(part.height, part.first_mip);
    view.size[2] = part.volume ? lap_size_at_mip(part.layers, part.first_mip) : part.layers;
    view.samples = part.samples;
    const uint64_t identity[] = {LAP_VK_ID(info->image), part.first_mip, part.mips,
                                 info->subresourceRange.baseArrayLayer, part.layers};
    for (size_t index = 0; index < LAP_COUNT(identity); index++)
        view.bound.key = lap_hash_word(view.bound.key, identity[index]);
    view.bound.bytes = (uint64_t)lap_texture_bytes(part);
    return view;
}

static VkResult on_CreateImageView(VkDevice handle, const VkImageViewCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkImageView *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreateImageView(handle, info, allocator, made);
    if (!lap_vk_is_timed(device))
        return result;
    lap_vk_view facts = describe_view(device, info);
    return lap_vk_keep_copy(device, lap_vk_count_other(device, result), LAP_VK_VIEW, made, &facts,
                            sizeof facts);
}

LAP_VK_DEFINE_DESTROY(Image, LAP_VK_IMAGE)
LAP_VK_DEFINE_DESTROY(ImageView, LAP_VK_VIEW)

const lap_vk_hook lap_vk_image_hooks[] = {LAP_VK_HOOK(CreateImage),
                                          LAP_VK_HOOK(DestroyImage),
                                          LAP_VK_HOOK(BindImageMemory),
                                          LAP_VK_HOOK(BindImageMemory2),
                                          LAP_VK_HOOK(GetSwapchainImagesKHR),
                                          LAP_VK_HOOK(DestroySwapchainKHR),
                                          LAP_VK_HOOK(CreateImageView),
                                          LAP_VK_HOOK(DestroyImageView),
                                          {0}};
