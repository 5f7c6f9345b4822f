#include "vulkan/resets.h"

#include "vulkan/handles.h"
#include "vulkan/hooks.h"
#include "vulkan/sharing.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    MAX_OWN_POOLS = 16
};

static const gpulap_allocator heap = {0};

/* It lasts as long as the device, since a command buffer may outlive its pool. */
typedef struct own_pool {
    VkQueryPool handle; /* VK_NULL_HANDLE once it is destroyed. */
    uint32_t size;
    uint32_t *holds; /* Of each query. */
} own_pool;

typedef struct query_range {
    own_pool *pool;
    uint32_t first, end;
} query_range;

typedef struct query_use {
    query_range range;
    bool reset_is_owed; /* The command was left out. */
} query_use;

typedef struct command_buffer {
    lap_vk_keyed key;
    struct command_pool *pool;
    struct command_buffer *prev, *next;
    bool runs_once, submitted;
    LAP_ARRAY(query_use) uses;
    query_range extents[MAX_OWN_POOLS]; /* Around all its uses of each pool. */
    VkCommandPool prelude_pool;         /* Holds the resets that had to run before it after all. */
} command_buffer;

typedef struct command_pool {
    lap_vk_keyed key;
    uint32_t family;
    command_buffer *buffers;
} command_pool;

typedef struct lap_vk_resets {
    lap_mutex mutex; /* Guards the rest, and all that it leads to. */
    own_pool own_pools[MAX_OWN_POOLS];
    size_t own_pool_count;
    bool sees_submits; /* Resets are owed only once the program is known to submit through here. */
    lap_vk_keyed *command_pools, *command_buffers; /* Only primary buffers. */
} lap_vk_resets;

static lap_vk_device *lock_device(const void *handle) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_lock(&device->resets->mutex);
    return device;
}

static void unlock_device(const lap_vk_device *device) {
    lap_unlock(&device->resets->mutex);
}

static own_pool *find_own_pool(lap_vk_resets *resets, VkQueryPool handle) {
    for (size_t index = 0; index < resets->own_pool_count; index++)
        if (resets->own_pools[index].handle == handle)
            return &resets->own_pools[index];
    return NULL;
}

static command_buffer *find_buffer(const lap_vk_device *device, VkCommandBuffer handle) {
    return lap_vk_find(device->resets->command_buffers, LAP_VK_ID(handle));
}

static command_pool *find_command_pool(const lap_vk_device *device, VkCommandPool handle) {
    return lap_vk_find(device->resets->command_pools, LAP_VK_ID(handle));
}

static void change_holds(query_range range, int change) {
    for (uint32_t query = range.first; query < range.end; query++)
        range.pool->holds[query] += change;
}

static bool is_held(query_range range) {
    for (uint32_t query = range.first; query < range.end; query++)
        if (range.pool->holds[query])
            return true;
    return false;
}

/* The program may reset or free a buffer only when it is not pending, and so nor is its prelude. */
static void forget_commands(const lap_vk_device *device, command_buffer *buffer) {
    for (size_t index = 0; index < buffer->uses.count; index++) {
        query_range range = buffer->uses.items[index].range;
        buffer->extents[range.pool - device->resets->own_pools] = (query_range){0};
        if (buffer->submitted)
            change_holds(range, -1);
    }
    if (buffer->prelude_pool)
        device->next.DestroyCommandPool(device->handle, buffer->prelude_pool, NULL);
    buffer->prelude_pool = VK_NULL_HANDLE;
    buffer->uses.count = 0;
    buffer->submitted = false;
}

static void free_buffer(const lap_vk_device *device, command_buffer *buffer) {
    forget_commands(device, buffer);
    DL_DELETE(buffer->pool->buffers, buffer);
    lap_vk_remove(&device->resets->command_buffers, &buffer->key);
    lap_free(&heap, buffer->uses.items);
    free(buffer);
}

static void free_command_pool(const lap_vk_device *device, command_pool *pool) {
    command_buffer *buffer, *following;
    DL_FOREACH_SAFE(pool->buffers, buffer, following) {
        free_buffer(device, buffer);
    }
    lap_vk_remove(&device->resets->command_pools, &pool->key);
    free(pool);
}

void lap_vk_start_resets(lap_vk_device *device) {
    device->resets = device->features.host_reset ? calloc(1, sizeof *device->resets) : NULL;
    if (device->resets)
        lap_mutex_init(&device->resets->mutex);
}

void lap_vk_stop_resets(lap_vk_device *device) {
    lap_vk_resets *resets = device->resets;
    if (!resets)
        return;
    while (resets->command_pools)
        free_command_pool(device, (command_pool *)resets->command_pools);
    for (size_t index = 0; index < resets->own_pool_count; index++)
        free(resets->own_pools[index].holds);
    lap_mutex_free(&resets->mutex);
    free(resets);
}

static VkResult on_CreateQueryPool(VkDevice handle, const VkQueryPoolCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkQueryPool *pool) {
    VkResult result = lap_vk_device_of(handle)->next.CreateQueryPool(handle, info, allocator, pool);
    if (result != VK_SUCCESS || lap_vk_expected() != LAP_OWN_QUERY_SET)
        return result;
    const lap_vk_device *device = lock_device(handle);
    lap_vk_resets *resets = device->resets;
    uint32_t *holds =
        resets->own_pool_count < MAX_OWN_POOLS ? calloc(info->queryCount, sizeof *holds) : NULL;
    if (holds)
        resets->own_pools[resets->own_pool_count++] = (own_pool){*pool, info->queryCount, holds};
    unlock_device(device);
    return result;
}

static void on_DestroyQueryPool(VkDevice handle, VkQueryPool pool,
                                const VkAllocationCallbacks *allocator) {
    const lap_vk_device *device = lock_device(handle);
    own_pool *own = find_own_pool(device->resets, pool);
    if (own)
        own->handle = VK_NULL_HANDLE;
    unlock_device(device);
    device->next.DestroyQueryPool(handle, pool, allocator);
}

static VkResult on_CreateCommandPool(VkDevice handle, const VkCommandPoolCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkCommandPool *made) {
    VkResult result =
        lap_vk_device_of(handle)->next.CreateCommandPool(handle, info, allocator, made);
    command_pool *pool = result == VK_SUCCESS ? calloc(1, sizeof *pool) : NULL;
    if (!pool)
        return result;
    pool->family = info->queueFamilyIndex;
    const lap_vk_device *device = lock_device(handle);
    if (!lap_vk_add(&device->resets->command_pools, &pool->key, LAP_VK_ID(*made)))
        free(pool);
    unlock_device(device);
    return result;
}

static void on_DestroyCommandPool(VkDevice handle, VkCommandPool destroyed,
                                  const VkAllocationCallbacks *allocator) {
    const lap_vk_device *device = lock_device(handle);
    command_pool *pool = find_command_pool(device, destroyed);
    if (pool)
        free_command_pool(device, pool);
    unlock_device(device);
    device->next.DestroyCommandPool(handle, destroyed, allocator);
}

static VkResult on_ResetCommandPool(VkDevice handle, VkCommandPool reset,
                                    VkCommandPoolResetFlags flags) {
    const lap_vk_device *device = lock_device(handle);
    const command_pool *pool = find_command_pool(device, reset);
    for (command_buffer *buffer = pool ? pool->buffers : NULL; buffer; buffer = buffer->next)
        forget_commands(device, buffer);
    unlock_device(device);
    return device->next.ResetCommandPool(handle, reset, flags);
}

static VkResult on_AllocateCommandBuffers(VkDevice handle, const VkCommandBufferAllocateInfo *info,
                                          VkCommandBuffer *made) {
    VkResult result = lap_vk_device_of(handle)->next.AllocateCommandBuffers(handle, info, made);
    if (result != VK_SUCCESS || info->level != VK_COMMAND_BUFFER_LEVEL_PRIMARY)
        return result;
    const lap_vk_device *device = lock_device(handle);
    command_pool *pool = find_command_pool(device, info->commandPool);
    for (uint32_t index = 0; pool && index < info->commandBufferCount; index++) {
        command_buffer *buffer = calloc(1, sizeof *buffer);
        if (buffer &&
            lap_vk_add(&device->resets->command_buffers, &buffer->key, LAP_VK_ID(made[index]))) {
            buffer->pool = pool;
            DL_APPEND(pool->buffers, buffer);
        } else {
            free(buffer);
        }
    }
    unlock_device(device);
    return result;
}

static void on_FreeCommandBuffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                  const VkCommandBuffer *freed) {
    const lap_vk_device *device = lock_device(handle);
    for (uint32_t index = 0; index < count; index++) {
        command_buffer *buffer = find_buffer(device, freed[index]);
        if (buffer)
            free_buffer(device, buffer);
    }
    unlock_device(device);
    device->next.FreeCommandBuffers(handle, pool, count, freed);
}

static VkResult on_BeginCommandBuffer(VkCommandBuffer handle,
                                      const VkCommandBufferBeginInfo *info) {
    const lap_vk_device *device = lock_device(handle);
    command_buffer *buffer = find_buffer(device, handle);
    if (buffer) {
        forget_commands(device, buffer);
        buffer->runs_once = info->flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    }
    unlock_device(device);
    return device->next.BeginCommandBuffer(handle, info);
}

/* Returns whether the command is a reset that is now owed. */
static bool add_use(const lap_vk_device *device, VkCommandBuffer handle, query_range range,
                    bool is_reset) {
    command_buffer *buffer = find_buffer(device, handle);
    query_use *use = buffer ? LAP_PUSH(&heap, buffer->uses) : NULL;
    if (!use) {
        change_holds(range, 1); /* For good, since nothing will tell when it has run. */
        return false;
    }
    query_range *extent = &buffer->extents[range.pool - device->resets->own_pools];
    bool used_before = range.first < extent->end && extent->first < range.end;
    *extent = extent->pool ? (query_range){range.pool, LAP_MIN(extent->first, range.first),
                                           LAP_MAX(extent->end, range.end)}
                           : range;
    bool can_wait = device->resets->sees_submits && buffer->runs_once && !used_before;
    *use = (query_use){range, is_reset && can_wait && !is_held(range)};
    return use->reset_is_owed;
}

/* Returns the device, or NULL if the command is to be left out. */
static const lap_vk_device *see_command(VkCommandBuffer handle, VkQueryPool pool, uint32_t first,
                                        uint32_t count, bool is_reset) {
    const lap_vk_device *device = lock_device(handle);
    own_pool *own = find_own_pool(device->resets, pool);
    bool owed = own && first <= own->size && count <= own->size - first &&
                add_use(device, handle, (query_range){own, first, first + count}, is_reset);
    unlock_device(device);
    return owed ? NULL : device;
}

static void on_CmdResetQueryPool(VkCommandBuffer handle, VkQueryPool pool, uint32_t first,
                                 uint32_t count) {
    const lap_vk_device *device = see_command(handle, pool, first, count, true);
    if (device)
        device->next.CmdResetQueryPool(handle, pool, first, count);
}

static void on_CmdWriteTimestamp(VkCommandBuffer handle, VkPipelineStageFlagBits stage,
                                 VkQueryPool pool, uint32_t query) {
    see_command(handle, pool, query, 1, false)->next.CmdWriteTimestamp(handle, stage, pool, query);
}

static void on_CmdCopyQueryPoolResults(VkCommandBuffer handle, VkQueryPool pool, uint32_t first,
                                       uint32_t count, VkBuffer to, VkDeviceSize offset,
                                       VkDeviceSize stride, VkQueryResultFlags flags) {
    see_command(handle, pool, first, count, false)
        ->next.CmdCopyQueryPoolResults(handle, pool, first, count, to, offset, stride, flags);
}

/* Resets from the host what is owed and not held. Returns whether anything is still owed. */
static bool reset_from_host(const lap_vk_device *device, command_buffer *buffer) {
    bool still_owed = false;
    for (size_t index = 0; index < buffer->uses.count; index++) {
        query_use *use = &buffer->uses.items[index];
        if (use->reset_is_owed && !is_held(use->range)) {
            device->next.ResetQueryPool(device->handle, use->range.pool->handle, use->range.first,
                                        use->range.end - use->range.first);
            use->reset_is_owed = false;
        }
        still_owed |= use->reset_is_owed;
    }
    return still_owed;
}

/* A command buffer with the resets that are still owed, or NULL when out of memory. It takes
 * another's submit, between this buffer's recording and its own, to hold them. That is rare. */
static VkCommandBuffer make_prelude(const lap_vk_device *device, command_buffer *buffer) {
    const lap_vk_device_functions *next = &device->next;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = buffer->pool->family};
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (next->CreateCommandPool(device->handle, &pool, NULL, &one.commandPool) != VK_SUCCESS)
        return NULL;
    buffer->prelude_pool = one.commandPool;
    VkCommandBuffer prelude;
    if (next->AllocateCommandBuffers(device->handle, &one, &prelude) != VK_SUCCESS ||
        device->adopt(device->handle, prelude) != VK_SUCCESS ||
        next->BeginCommandBuffer(prelude, &begin) != VK_SUCCESS)
        return NULL;
    for (size_t index = 0; index < buffer->uses.count; index++) {
        query_use use = buffer->uses.items[index];
        if (use.reset_is_owed)
            next->CmdResetQueryPool(prelude, use.range.pool->handle, use.range.first,
                                    use.range.end - use.range.first);
    }
    return next->EndCommandBuffer(prelude) == VK_SUCCESS ? prelude : NULL;
}

/* Returns what must run just before it, or NULL. */
static VkCommandBuffer prepare_to_run(const lap_vk_device *device, VkCommandBuffer handle) {
    command_buffer *buffer = find_buffer(device, handle);
    if (!buffer || buffer->submitted)
        return NULL;
    VkCommandBuffer prelude = reset_from_host(device, buffer) ? make_prelude(device, buffer) : NULL;
    for (size_t index = 0; index < buffer->uses.count; index++)
        change_holds(buffer->uses.items[index].range, 1);
    buffer->submitted = true;
    return prelude;
}

static VkResult on_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *theirs,
                               VkFence fence) {
    size_t most_buffers = 0;
    for (uint32_t index = 0; index < count; index++)
        most_buffers += 2 * (size_t)theirs[index].commandBufferCount;
    VkSubmitInfo *ours = malloc(count * sizeof *ours + most_buffers * sizeof(VkCommandBuffer) + 1);
    if (!ours)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkCommandBuffer *list = (VkCommandBuffer *)(ours + count);
    const lap_vk_device *device = lock_device(queue);
    device->resets->sees_submits = true;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t listed = 0;
        for (uint32_t place = 0; place < theirs[index].commandBufferCount; place++) {
            VkCommandBuffer prelude = prepare_to_run(device, theirs[index].pCommandBuffers[place]);
            if (prelude)
                list[listed++] = prelude;
            list[listed++] = theirs[index].pCommandBuffers[place];
        }
        ours[index] = theirs[index];
        ours[index].pCommandBuffers = list;
        ours[index].commandBufferCount = listed;
        list += listed;
    }
    unlock_device(device);
    VkResult result = device->next.QueueSubmit(queue, count, ours, fence);
    free(ours);
    return result;
}

const lap_vk_hook lap_vk_reset_hooks[] = {LAP_VK_HOOK(CreateQueryPool),
                                          LAP_VK_HOOK(DestroyQueryPool),
                                          LAP_VK_HOOK(CreateCommandPool),
                                          LAP_VK_HOOK(DestroyCommandPool),
                                          LAP_VK_HOOK(ResetCommandPool),
                                          LAP_VK_HOOK(AllocateCommandBuffers),
                                          LAP_VK_HOOK(FreeCommandBuffers),
                                          LAP_VK_HOOK(BeginCommandBuffer),
                                          LAP_VK_HOOK(CmdResetQueryPool),
                                          LAP_VK_HOOK(CmdWriteTimestamp),
                                          LAP_VK_HOOK(CmdCopyQueryPoolResults),
                                          LAP_VK_HOOK(QueueSubmit),
                                          {0}};
