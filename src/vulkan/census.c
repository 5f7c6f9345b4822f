#include "vulkan/census.h"

#include "vulkan/hooks.h"

VkResult lap_vk_count_objects(lap_vk_device *device, VkResult result, lap_object_kind kind,
                              uint32_t count) {
    if (result == VK_SUCCESS && count > 0 && lap_vk_is_timed(device))
        lap_ledger_count(&device->frames.ledger, kind, count);
    return result;
}

/* Nothing else is kept of these. */
#define DEFINE_CREATE(Type)                                                                        \
    static VkResult on_Create##Type(VkDevice handle, const Vk##Type##CreateInfo *info,             \
                                    const VkAllocationCallbacks *allocator, Vk##Type *made) {      \
        lap_vk_device *device = lap_vk_device_of(handle);                                          \
        return lap_vk_count_other(device,                                                          \
                                  device->next.Create##Type(handle, info, allocator, made));       \
    }

DEFINE_CREATE(Sampler)
DEFINE_CREATE(QueryPool)

const lap_vk_hook lap_vk_census_hooks[] = {
    LAP_VK_HOOK(CreateSampler), LAP_VK_HOOK(CreateQueryPool), {0}};
