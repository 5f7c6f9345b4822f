/* The device and what is made from it. */
#include "mock.h"

#define MAY_RUN_OUT(name)                                                                          \
    if (runs_out(#name))                                                                           \
    return VK_ERROR_OUT_OF_DEVICE_MEMORY

static bool has_extension(const VkDeviceCreateInfo *info, const char *name) {
    for (uint32_t index = 0; index < info->enabledExtensionCount; index++)
        if (strcmp(info->ppEnabledExtensionNames[index], name) == 0)
            return true;
    return false;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *made) {
    const VkPhysicalDeviceVulkan12Features *features12 =
        in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceHostQueryResetFeatures *reset =
        in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
    bool host_reset =
        (features12 && features12->hostQueryReset) || (reset && reset->hostQueryReset);
    if (host_reset && setting("no_host_reset"))
        return VK_ERROR_FEATURE_NOT_PRESENT;

    VkDevice device = *made = zeroed(sizeof **made);
    set_loader_magic_value(device);
    device->host_reset = host_reset;
    device->slow_stamps = setting("slow_stamps");
    device->barriers_hold_top = setting("nvidia");
    device->pipelined = setting("pipelined");
    device->aliases = has_extension(info, "VK_KHR_synchronization2");
    device->calibrated = has_extension(info, "VK_EXT_calibrated_timestamps");
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *executables = in_chain(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
    device->executables = executables && executables->pipelineExecutableInfo &&
                          has_extension(info, "VK_KHR_pipeline_executable_properties");
    start_gpu(device);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator) {
    stop_gpu(device);
    if (device->objects)
        complain("objects outlive their device");
    free(device);
}

static void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    *queue = &device->queues[family][index];
}

static void get_queue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *queue) {
    get_queue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

static object *make(VkDevice device, void *handle) {
    device->objects++;
    return *(object **)handle = zeroed(sizeof(object));
}

static VkResult create_plain(VkDevice device, const void *info,
                             const VkAllocationCallbacks *allocator, void *made) {
    make(device, made);
    return VK_SUCCESS;
}

static void destroy(VkDevice device, object *gone, const VkAllocationCallbacks *allocator) {
    if (!gone)
        return;
    pthread_mutex_lock(&device->mutex);
    if (gone->uses) {
        complain("an object is destroyed while the GPU uses it");
    } else {
        free(gone->queries);
        free(gone);
    }
    pthread_mutex_unlock(&device->mutex);
    device->objects--;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const void *infos, const VkAllocationCallbacks *allocator,
                                 VkPipeline *made) {
    const VkComputePipelineCreateInfo *kernels = infos;
    const VkGraphicsPipelineCreateInfo *materials = infos;
    bool computes = kernels->sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
    for (uint32_t index = 0; index < count; index++) {
        object *pipeline = make(device, &made[index]);
        pipeline->computes = computes;
        pipeline->value = computes ? kernels[index].flags : materials[index].flags;
    }
    return VK_SUCCESS;
}

static VkResult create_pass(VkDevice device, const VkRenderPassCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    const VkRenderPassMultiviewCreateInfo *views =
        in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    make(device, made)->view_mask = views ? views->pViewMasks[0] : 0;
    return VK_SUCCESS;
}

/* Nothing reads a set, so any address that is its own will do. */
static VkResult allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                              VkDescriptorSet *made) {
    object *pool = (object *)info->descriptorPool;
    for (uint32_t index = 0; index < info->descriptorSetCount; index++)
        made[index] = (VkDescriptorSet)((char *)pool + ++pool->size);
    return VK_SUCCESS;
}

static VkResult reset_sets(VkDevice device, object *pool, VkDescriptorPoolResetFlags flags) {
    pool->size = 0;
    return VK_SUCCESS;
}

static void update_sets(void) {}

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *made) {
    MAY_RUN_OUT(vkAllocateMemory);
    object *memory = make(device, made);
    memory->size = info->allocationSize;
    /* New memory need not be clear. */
    memory->bytes = memset(zeroed(memory->size), 0x5a, memory->size);
    if (info->memoryTypeIndex == INCOHERENT_MEMORY && setting("incoherent"))
        memory->cached = memcpy(zeroed(memory->size), memory->bytes, memory->size);
    return VK_SUCCESS;
}

static void free_memory(VkDevice device, object *memory, const VkAllocationCallbacks *allocator) {
    if (memory) {
        free(memory->bytes);
        free(memory->cached);
    }
    destroy(device, memory, allocator);
}

static VkResult map_memory(VkDevice device, object *memory, VkDeviceSize offset, VkDeviceSize size,
                           VkMemoryMapFlags flags, void **mapped) {
    MAY_RUN_OUT(vkMapMemory);
    *mapped = (memory->cached ? memory->cached : memory->bytes) + offset;
    return VK_SUCCESS;
}

static void unmap_memory(void) {}

static VkResult exchange(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges,
                         bool to_host) {
    pthread_mutex_lock(&device->mutex);
    for (const VkMappedMemoryRange *range = ranges; range < ranges + count; range++) {
        object *memory = (object *)range->memory;
        size_t bytes = range->size == VK_WHOLE_SIZE ? memory->size - range->offset : range->size;
        if (memory->cached)
            memcpy((to_host ? memory->cached : memory->bytes) + range->offset,
                   (to_host ? memory->bytes : memory->cached) + range->offset, bytes);
    }
    pthread_mutex_unlock(&device->mutex);
    return VK_SUCCESS;
}

static VkResult invalidate(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return exchange(device, count, ranges, true);
}

static VkResult flush(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return exchange(device, count, ranges, false);
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkBuffer *made) {
    MAY_RUN_OUT(vkCreateBuffer);
    make(device, made)->size = info->size;
    return VK_SUCCESS;
}

static void get_needs(VkDevice device, const object *resource, VkMemoryRequirements *needs) {
    *needs = (VkMemoryRequirements){(resource->size + 256) / 256 * 256, 256, 7};
}

static VkResult bind_memory(VkDevice device, object *resource, const object *memory,
                            VkDeviceSize offset) {
    MAY_RUN_OUT(vkBind);
    resource->bytes = memory->bytes + offset;
    return VK_SUCCESS;
}

static VkResult create_fence(VkDevice device, const VkFenceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFence *made) {
    MAY_RUN_OUT(vkCreateFence);
    make(device, made)->value = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    return VK_SUCCESS;
}

static VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkSemaphore *made) {
    MAY_RUN_OUT(vkCreateSemaphore);
    const VkSemaphoreTypeCreateInfo *type =
        in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    object *semaphore = make(device, made);
    semaphore->binary = !type || type->semaphoreType == VK_SEMAPHORE_TYPE_BINARY;
    semaphore->value = type ? type->initialValue : 0;
    return VK_SUCCESS;
}

static VkResult create_query_pool(VkDevice device, const VkQueryPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkQueryPool *made) {
    MAY_RUN_OUT(vkCreateQueryPool);
    object *pool = make(device, made);
    pool->size = info->queryCount;
    pool->queries = zeroed(pool->size * sizeof *pool->queries);
    return VK_SUCCESS;
}

static VkResult create_command_pool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkCommandPool *made) {
    MAY_RUN_OUT(vkCreateCommandPool);
    object *pool = make(device, made);
    pool->family = info->queueFamilyIndex;
    pool->protect = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
    pool->device = device;
    return VK_SUCCESS;
}

static VkResult allocate_buffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                 VkCommandBuffer *made) {
    memset(made, 0, info->commandBufferCount * sizeof *made);
    MAY_RUN_OUT(vkAllocateCommandBuffers);
    object *pool = (object *)info->commandPool;
    for (uint32_t index = 0; index < info->commandBufferCount; index++) {
        VkCommandBuffer buffer = made[index] = zeroed(sizeof *buffer);
        set_loader_magic_value(buffer);
        buffer->pool = pool;
        buffer->next = pool->first_buffer;
        if (buffer->next)
            buffer->next->link = &buffer->next;
        buffer->link = &pool->first_buffer;
        pool->first_buffer = buffer;
    }
    return VK_SUCCESS;
}

static VkResult reset_buffer(VkCommandBuffer buffer, VkCommandBufferResetFlags flags) {
    pthread_mutex_lock(&buffer->pool->device->mutex);
    if (buffer->uses)
        complain("a command buffer is reset or freed while it is pending");
    free(buffer->commands);
    buffer->commands = NULL;
    buffer->count = 0;
    buffer->executable = false;
    pthread_mutex_unlock(&buffer->pool->device->mutex);
    return VK_SUCCESS;
}

static VkResult begin_buffer(VkCommandBuffer buffer, const VkCommandBufferBeginInfo *info) {
    MAY_RUN_OUT(vkBeginCommandBuffer);
    reset_buffer(buffer, 0);
    buffer->usage = info->flags;
    buffer->in_pass = info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    buffer->pass_of_secondaries = false;
    buffer->views = 0;
    if (buffer->in_pass) {
        const object *pass = (object *)info->pInheritanceInfo->renderPass;
        const VkCommandBufferInheritanceRenderingInfo *rendering =
            in_chain(info->pInheritanceInfo->pNext,
                     VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
        buffer->views = __builtin_popcount(pass ? pass->view_mask : rendering->viewMask);
    }
    return VK_SUCCESS;
}

static VkResult end_buffer(VkCommandBuffer buffer) {
    buffer->executable = true;
    return VK_SUCCESS;
}

static void free_buffer(VkCommandBuffer buffer) {
    reset_buffer(buffer, 0);
    *buffer->link = buffer->next;
    if (buffer->next)
        buffer->next->link = buffer->link;
    free(buffer);
}

static void free_buffers(VkDevice device, VkCommandPool pool, uint32_t count,
                         const VkCommandBuffer *buffers) {
    for (uint32_t index = 0; index < count; index++)
        if (buffers[index])
            free_buffer(buffers[index]);
}

static VkResult reset_command_pool(VkDevice device, object *pool, VkCommandPoolResetFlags flags) {
    for (VkCommandBuffer buffer = pool->first_buffer; buffer; buffer = buffer->next)
        reset_buffer(buffer, 0);
    return VK_SUCCESS;
}

static void destroy_command_pool(VkDevice device, object *pool,
                                 const VkAllocationCallbacks *allocator) {
    for (VkCommandBuffer buffer = pool ? pool->first_buffer : NULL, next; buffer; buffer = next) {
        next = buffer->next;
        free_buffer(buffer);
    }
    destroy(device, pool, allocator);
}

#define PLAIN(type) ENTRY(vkCreate##type, create_plain), ENTRY(vkDestroy##type, destroy)

const entry_point object_entries[] = {ENTRY(vkCreateDevice, create_device),
                                      ENTRY(vkDestroyDevice, destroy_device),
                                      ENTRY(vkGetDeviceQueue, get_queue),
                                      ENTRY(vkGetDeviceQueue2, get_queue2),
                                      PLAIN(ShaderModule),
                                      PLAIN(PipelineLayout),
                                      PLAIN(DescriptorSetLayout),
                                      PLAIN(DescriptorPool),
                                      PLAIN(Image),
                                      PLAIN(ImageView),
                                      PLAIN(Framebuffer),
                                      PLAIN(Event),
                                      PLAIN(SwapchainKHR),
                                      ENTRY(vkCreateComputePipelines, create_pipelines),
                                      ENTRY(vkCreateGraphicsPipelines, create_pipelines),
                                      ENTRY(vkDestroyPipeline, destroy),
                                      ENTRY(vkCreateRenderPass, create_pass),
                                      ENTRY(vkDestroyRenderPass, destroy),
                                      ENTRY(vkAllocateDescriptorSets, allocate_sets),
                                      ENTRY(vkResetDescriptorPool, reset_sets),
                                      ENTRY(vkUpdateDescriptorSets, update_sets),
                                      ENTRY(vkAllocateMemory, allocate_memory),
                                      ENTRY(vkFreeMemory, free_memory),
                                      ENTRY(vkMapMemory, map_memory),
                                      ENTRY(vkUnmapMemory, unmap_memory),
                                      ENTRY(vkInvalidateMappedMemoryRanges, invalidate),
                                      ENTRY(vkFlushMappedMemoryRanges, flush),
                                      ENTRY(vkCreateBuffer, create_buffer),
                                      ENTRY(vkDestroyBuffer, destroy),
                                      ENTRY(vkGetBufferMemoryRequirements, get_needs),
                                      ENTRY(vkGetImageMemoryRequirements, get_needs),
                                      ENTRY(vkBindBufferMemory, bind_memory),
                                      ENTRY(vkBindImageMemory, bind_memory),
                                      ENTRY(vkCreateFence, create_fence),
                                      ENTRY(vkDestroyFence, destroy),
                                      ENTRY(vkCreateSemaphore, create_semaphore),
                                      ENTRY(vkDestroySemaphore, destroy),
                                      ENTRY(vkCreateQueryPool, create_query_pool),
                                      ENTRY(vkDestroyQueryPool, destroy),
                                      ENTRY(vkCreateCommandPool, create_command_pool),
                                      ENTRY(vkResetCommandPool, reset_command_pool),
                                      ENTRY(vkDestroyCommandPool, destroy_command_pool),
                                      ENTRY(vkAllocateCommandBuffers, allocate_buffers),
                                      ENTRY(vkFreeCommandBuffers, free_buffers),
                                      ENTRY(vkBeginCommandBuffer, begin_buffer),
                                      ENTRY(vkEndCommandBuffer, end_buffer),
                                      ENTRY(vkResetCommandBuffer, reset_buffer),
                                      {0}};
