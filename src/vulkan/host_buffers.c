#include "vulkan/host_buffers.h"

#include "vulkan/device.h"

void lap_vk_free_host_buffer(const lap_vk_device *device, lap_vk_host_buffer *gone) {
    device->next.DestroyBuffer(device->handle, gone->buffer, NULL);
    device->next.FreeMemory(device->handle, gone->memory, NULL);
    *gone = (lap_vk_host_buffer){0};
}

/* Vulkan promises a coherent one. A cached one is quicker to read. */
static uint32_t memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed) {
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t found = UINT32_MAX;
    for (uint32_t index = 0; index < memory->memoryTypeCount; index++) {
        VkMemoryPropertyFlags flags = memory->memoryTypes[index].propertyFlags;
        if (!(allowed >> index & 1) || (flags & needed) != needed)
            continue;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            return index;
        found = LAP_MIN(found, index);
    }
    return found;
}

bool lap_vk_remake_host_buffer(const lap_vk_device *device, lap_vk_host_buffer *made, size_t size) {
    lap_vk_free_host_buffer(device, made);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    if (device->next.CreateBuffer(device->handle, &info, NULL, &buffer) != VK_SUCCESS)
        return false;
    made->buffer = buffer;
    VkMemoryRequirements needs;
    device->next.GetBufferMemoryRequirements(device->handle, buffer, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       memory_type(&device->features.memory, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    if (allocation.memoryTypeIndex == UINT32_MAX ||
        device->next.AllocateMemory(device->handle, &allocation, NULL, &memory) != VK_SUCCESS)
        return false;
    made->memory = memory;
    void *mapped;
    if (device->next.BindBufferMemory(device->handle, buffer, memory, 0) != VK_SUCCESS ||
        device->next.MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
        return false;
    made->bytes = mapped;
    made->size = size;
    return true;
}
