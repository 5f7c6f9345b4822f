#include "vulkan/buffers.h"

#include "vulkan/census.h"
#include "vulkan/hooks.h"
#include "vulkan/naming_state.h"
#include "vulkan/sharing.h"

#include <stdlib.h>

typedef lap_vk_buffer buffer;

typedef struct buffer_view {
    lap_vk_object object;
    lap_vk_range range;
} buffer_view;

uint64_t lap_vk_bytes_from(lap_vk_device *device, uint64_t id, uint64_t offset) {
    const buffer *whole = lap_vk_find_object(device, LAP_VK_BUFFER, id);
    return whole ? whole->bytes - LAP_MIN(offset, whole->bytes) : 0;
}

lap_bound lap_vk_bound_buffer_view(lap_vk_device *device, uint64_t view) {
    const buffer_view *found = lap_vk_find_object(device, LAP_VK_BUFFER_VIEW, view);
    return found ? lap_vk_bound_range(device, found->range) : (lap_bound){0};
}

lap_vk_range lap_vk_range_of_view(lap_vk_device *device, uint64_t view) {
    const buffer_view *found = lap_vk_find_object(device, LAP_VK_BUFFER_VIEW, view);
    return found ? found->range : (lap_vk_range){.buffer = UINT64_MAX};
}

void lap_vk_label_buffer(lap_vk_device *device, uint64_t id, const char *label) {
    lap_lock(&device->objects.mutex);
    buffer *found = lap_vk_find_object(device, LAP_VK_BUFFER, id);
    if (found)
        lap_vk_label_tenant(device, &found->tenant, label);
    lap_unlock(&device->objects.mutex);
}

static void release_buffer(lap_vk_device *device, void *object) {
    lap_vk_evict(device, &((buffer *)object)->tenant);
    free(object);
}

/* WebGPU must be able to clear a program's buffer, so one that cannot be copied to is for wgpu's
 * staging or validation. The rest go by their sizes, as in wgpu 27 and 28. */
static bool is_wgpus_own(lap_vk_device *device, const VkBufferCreateInfo *info) {
    static const struct {
        uint64_t bytes;
        VkBufferUsageFlags usage;
        bool once; /* It comes with the device, before any of the program's. */
    } known[] = {
        {512 << 10, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true},  /* Zeros. */
        {208, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, true},      /* For external textures. */
        {1048560, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, false}, /* For validating indirect draws. */
    };
    for (size_t index = 0; index < LAP_COUNT(known); index++)
        if (info->size == known[index].bytes &&
            info->usage == (known[index].usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT))
            return !known[index].once ||
                   !(atomic_fetch_or(&device->wgpus_buffers, 1U << index) & 1U << index);
    return !(info->usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

/* Where no label will tell. How many of these there are depends on how far the GPU is behind. */
static bool is_webgpus_own(lap_vk_device *device, const VkBufferCreateInfo *info) {
    const lap_vk_instance *instance = device->instance;
    const VkBufferUsageFlags dawns_staging =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (instance->is_wgpu)
        return !instance->has_debug_utils && is_wgpus_own(device, info);
    return instance->is_webgpu && !device->naming->has_object_names && info->usage == dawns_staging;
}

/* Dawn makes such a buffer, with no label, for each indirect dispatch that it validates, and frees
 * it when it sees fit. Its bytes would make the peak differ from run to run. */
static bool may_be_dawns(const lap_vk_instance *instance, const VkBufferCreateInfo *info) {
    return instance->is_webgpu && !instance->is_wgpu && info->size == 32 &&
           info->usage == (VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

/* Those in the chain replace the others. The headers may be too old to have their structure. */
static VkBufferUsageFlags usage_of(const VkBufferCreateInfo *info) {
    const struct {
        VkBaseInStructure link;
        uint64_t usage;
    } *chained = lap_vk_chained(info->pNext, (VkStructureType)1000470006);
    return chained ? (VkBufferUsageFlags)chained->usage : info->usage;
}

static VkResult on_CreateBuffer(VkDevice handle, const VkBufferCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkBuffer *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_see_buffer(device, info->size);
    VkResult result = device->next.CreateBuffer(handle, info, allocator, made);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    buffer *added = malloc(sizeof *added);
    if (added)
        *added = (buffer){.object.release = release_buffer,
                          .bytes = info->size,
                          .usage = usage_of(info),
                          .sparse = info->flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT,
                          .tenant.weightless = may_be_dawns(device->instance, info)};
    lap_lock(&device->objects.mutex);
    if (lap_vk_add_object(device, LAP_VK_BUFFER, LAP_VK_ID(*made), added) &&
        !is_webgpus_own(device, info))
        lap_vk_admit(device, &added->tenant, LAP_OBJECT_BUFFER);
    lap_unlock(&device->objects.mutex);
    return result;
}

static void see_binding(lap_vk_device *device, VkBuffer bound, VkDeviceMemory memory,
                        VkDeviceSize offset) {
    lap_lock(&device->objects.mutex);
    buffer *found = lap_vk_find_object(device, LAP_VK_BUFFER, LAP_VK_ID(bound));
    if (found)
        lap_vk_bind_tenant(device, &found->tenant, memory, offset, found->bytes);
    lap_unlock(&device->objects.mutex);
}

static VkResult on_BindBufferMemory(VkDevice handle, VkBuffer bound, VkDeviceMemory memory,
                                    VkDeviceSize offset) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.BindBufferMemory(handle, bound, memory, offset);
    if (result == VK_SUCCESS && lap_vk_is_timed(device))
        see_binding(device, bound, memory, offset);
    return result;
}

static VkResult on_BindBufferMemory2(VkDevice handle, uint32_t count,
                                     const VkBindBufferMemoryInfo *infos) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.BindBufferMemory2(handle, count, infos);
    for (uint32_t at = 0; result == VK_SUCCESS && lap_vk_is_timed(device) && at < count; at++)
        see_binding(device, infos[at].buffer, infos[at].memory, infos[at].memoryOffset);
    return result;
}

static VkResult on_CreateBufferView(VkDevice handle, const VkBufferViewCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkBufferView *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    buffer_view facts = {.range = {LAP_VK_ID(info->buffer), info->offset, info->range}};
    VkResult result = device->next.CreateBufferView(handle, info, allocator, made);
    return lap_vk_keep_copy(device, lap_vk_count_other(device, result), LAP_VK_BUFFER_VIEW, made,
                            &facts, sizeof facts);
}

LAP_VK_DEFINE_DESTROY(Buffer, LAP_VK_BUFFER)
LAP_VK_DEFINE_DESTROY(BufferView, LAP_VK_BUFFER_VIEW)

const lap_vk_hook lap_vk_buffer_hooks[] = {LAP_VK_HOOK(CreateBuffer),
                                           LAP_VK_HOOK(DestroyBuffer),
                                           LAP_VK_HOOK(BindBufferMemory),
                                           LAP_VK_HOOK(BindBufferMemory2),
                                           LAP_VK_HOOK(CreateBufferView),
                                           LAP_VK_HOOK(DestroyBufferView),
                                           {0}};
