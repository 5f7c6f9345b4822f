/* Hooks that only a checking run has. Each is handed out only for a device that has `outputs`, and
 * finds the next layer's function by name, since speed does not matter here. */
#include "vulkan/census.h"
#include "vulkan/commands.h"
#include "vulkan/effects.h"
#include "vulkan/hooks.h"
#include "vulkan/outputs.h"

#define NEXT(device, name) ((PFN_vk##name)lap_vk_next_function(device, #name))

/* Returns the result. The pointer is NULL once the memory is unmapped. */
static VkResult see_mapping(lap_vk_device *device, VkResult result, VkDeviceMemory handle,
                            VkDeviceSize offset, VkDeviceSize size, void *const *mapped) {
    lap_vk_memory *memory = lap_vk_find_object(device, LAP_VK_MEMORY, LAP_VK_ID(handle));
    if (result != VK_SUCCESS || !memory || memory->is_host_pointer)
        return result;
    lap_lock(&device->objects.mutex);
    memory->mapped = mapped ? *mapped : NULL;
    memory->mapped_begin = offset;
    memory->mapped_end = size == VK_WHOLE_SIZE ? memory->bytes : offset + size;
    lap_unlock(&device->objects.mutex);
    if (mapped)
        lap_vk_take_outputs_in(device, memory);
    return result;
}

static void before_unmapping(lap_vk_device *device, VkDeviceMemory handle) {
    const lap_vk_memory *memory = lap_vk_find_object(device, LAP_VK_MEMORY, LAP_VK_ID(handle));
    if (memory)
        lap_vk_take_outputs_in(device, memory);
    see_mapping(device, VK_SUCCESS, handle, 0, 0, NULL);
}

static VkResult on_MapMemory(VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset,
                             VkDeviceSize size, VkMemoryMapFlags flags, void **mapped) {
    lap_vk_device *device = lap_vk_device_of(handle);
    return see_mapping(device, device->next.MapMemory(handle, memory, offset, size, flags, mapped),
                       memory, offset, size, mapped);
}

static void on_UnmapMemory(VkDevice handle, VkDeviceMemory memory) {
    lap_vk_device *device = lap_vk_device_of(handle);
    before_unmapping(device, memory);
    device->next.UnmapMemory(handle, memory);
}

/* VkMemoryMapInfo, which the headers may be too old to have. VkMemoryUnmapInfo starts alike. */
typedef struct map_info {
    VkBaseInStructure link;
    VkFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
} map_info;

static VkResult on_MapMemory2(VkDevice handle, const map_info *info, void **mapped) {
    typedef VkResult mapper(VkDevice, const map_info *, void **);
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = ((mapper *)lap_vk_next_function(device, "MapMemory2"))(handle, info, mapped);
    return see_mapping(device, result, info->memory, info->offset, info->size, mapped);
}

static VkResult on_UnmapMemory2(VkDevice handle, const map_info *info) {
    typedef VkResult unmapper(VkDevice, const map_info *);
    lap_vk_device *device = lap_vk_device_of(handle);
    before_unmapping(device, info->memory);
    return ((unmapper *)lap_vk_next_function(device, "UnmapMemory2"))(handle, info);
}

static VkResult on_GetEventStatus(VkDevice handle, VkEvent event) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = NEXT(device, GetEventStatus)(handle, event);
    if (result == VK_EVENT_SET)
        lap_vk_take_outputs(device);
    return result;
}

static VkResult keep_if(lap_vk_device *device, VkResult result, bool wanted,
                        lap_vk_object_kind kind, const void *made) {
    return wanted ? lap_vk_keep_copy(device, result, kind, made, &(lap_vk_object){0},
                                     sizeof(lap_vk_object))
                  : result;
}

static VkResult on_CreateSemaphore(VkDevice handle, const VkSemaphoreCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkSemaphore *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    const VkSemaphoreTypeCreateInfo *type =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    return keep_if(device, NEXT(device, CreateSemaphore)(handle, info, allocator, made),
                   type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE, LAP_VK_TIMELINE,
                   made);
}

/* The lock keeps a ticket from asking after it meanwhile. */
static void on_DestroySemaphore(VkDevice handle, VkSemaphore destroyed,
                                const VkAllocationCallbacks *allocator) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_lock(&device->outputs->mutex);
    lap_vk_forget_object(device, LAP_VK_TIMELINE, LAP_VK_ID(destroyed));
    lap_unlock(&device->outputs->mutex);
    NEXT(device, DestroySemaphore)(handle, destroyed, allocator);
}

static VkResult on_CreateQueryPool(VkDevice handle, const VkQueryPoolCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkQueryPool *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreateQueryPool(handle, info, allocator, made);
    return keep_if(device, lap_vk_count_other(device, result),
                   info->queryType == VK_QUERY_TYPE_OCCLUSION, LAP_VK_OCCLUSION_POOL, made);
}

LAP_VK_DEFINE_DESTROY(QueryPool, LAP_VK_OCCLUSION_POOL)

static VkResult on_GetQueryPoolResults(VkDevice handle, VkQueryPool pool, uint32_t first,
                                       uint32_t count, size_t size, void *data, VkDeviceSize stride,
                                       VkQueryResultFlags flags) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result =
        device->next.GetQueryPoolResults(handle, pool, first, count, size, data, stride, flags);
    if (result != VK_SUCCESS || !lap_vk_find_object(device, LAP_VK_OCCLUSION_POOL, LAP_VK_ID(pool)))
        return result;
    lap_lock(&device->objects.mutex);
    for (uint32_t index = 0; index < count; index++)
        lap_write_readback(
            device->outputs->writer,
            &(lap_output_bytes){.name = "occlusion query",
                                .frame = lap_framing_frames_ended(&device->watcher.framing),
                                .resource = LAP_VK_UNKNOWN_RESOURCE,
                                .bytes = (const char *)data + index * stride,
                                .size = flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t)
                                                                       : sizeof(uint32_t)});
    lap_unlock(&device->objects.mutex);
    return result;
}

static VkResult on_CopyImageToMemory(VkDevice handle, const void *info) {
    typedef VkResult copier(VkDevice, const void *);
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_lock(&device->objects.mutex);
    lap_vk_report_gap(device, "the program reads an image with vkCopyImageToMemory");
    lap_unlock(&device->objects.mutex);
    return ((copier *)lap_vk_next_function(device, "CopyImageToMemory"))(handle, info);
}

static void on_CmdBindTransformFeedbackBuffersEXT(VkCommandBuffer commands, uint32_t first,
                                                  uint32_t count, const VkBuffer *buffers,
                                                  const VkDeviceSize *offsets,
                                                  const VkDeviceSize *sizes) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to)
        lap_vk_add_effect(to, (lap_vk_effect){.kind = LAP_VK_GOES_UNSEEN,
                                              .text = "the program uses transform feedback"});
    NEXT(device, CmdBindTransformFeedbackBuffersEXT)
    (commands, first, count, buffers, offsets, sizes);
}

const lap_vk_hook lap_vk_check_hooks[] = {LAP_VK_HOOK(MapMemory),
                                          LAP_VK_HOOK(UnmapMemory),
                                          LAP_VK_NEW_HOOK(MapMemory2),
                                          LAP_VK_NEW_HOOK(UnmapMemory2),
                                          LAP_VK_HOOK(GetEventStatus),
                                          LAP_VK_HOOK(CreateSemaphore),
                                          LAP_VK_HOOK(DestroySemaphore),
                                          LAP_VK_HOOK(CreateQueryPool),
                                          LAP_VK_HOOK(DestroyQueryPool),
                                          LAP_VK_HOOK(GetQueryPoolResults),
                                          LAP_VK_NEW_HOOK(CopyImageToMemory),
                                          LAP_VK_HOOK(CmdBindTransformFeedbackBuffersEXT),
                                          {0}};
