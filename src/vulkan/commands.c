#include "vulkan/commands.h"

#include "channel/session.h"
#include "vulkan/handles.h"
#include "vulkan/hooks.h"
#include "vulkan/passes.h"
#include "vulkan/runs.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    /* Many programs record their buffers anew for each frame, and do not say so. A pool is taken to
     * be one of theirs after this many such recordings, unless one was ever submitted twice. */
    TRUSTED_RECORDINGS = 16
};

typedef struct buffer {
    lap_vk_keyed keyed;
    struct pool *pool;
    struct buffer *prev, *next; /* In the pool. */
    bool secondary, says_one_submit;
    lap_vk_recorder recorder;
} buffer;

typedef struct pool {
    lap_vk_keyed keyed;
    buffer *buffers;
    lap_vk_family family;
    uint32_t single_uses;
    _Atomic bool resubmits;
} pool;

lap_vk_seat lap_vk_seats[];

/* A thread records one buffer for many calls, so it keeps the last that it found, until any goes.
 */
static _Atomic uint64_t buffers_freed;
static _Thread_local struct {
    VkCommandBuffer handle;
    buffer *found;
    uint64_t buffers_freed;
} latest;

static buffer *find_buffer(lap_vk_device *device, VkCommandBuffer handle) {
    if (!lap_vk_is_watched(device))
        return NULL;
    uint64_t freed = buffers_freed;
    if (latest.handle == handle && latest.found && latest.buffers_freed == freed)
        return latest.found;
    lap_lock(&device->commands.mutex);
    buffer *found = lap_vk_find(device->commands.buffers, LAP_VK_ID(handle));
    lap_unlock(&device->commands.mutex);
    latest.handle = handle;
    latest.buffers_freed = freed;
    return latest.found = found;
}

lap_vk_recorder *lap_vk_find_recorder(lap_vk_device *device, VkCommandBuffer handle) {
    buffer *found = find_buffer(device, handle);
    return found ? &found->recorder : NULL;
}

/* A child may not use its parent's buffers. */
LAP_AFTER_FORK(empty_seats) {
    for (size_t index = 0; index < LAP_COUNT(lap_vk_seats); index++)
        if (lap_vk_seats[index].handle)
            lap_vk_seats[index].handle = NULL;
}

void lap_vk_note_resubmission(lap_vk_recorder *recorder) {
    buffer *whole = (buffer *)((char *)recorder - offsetof(buffer, recorder));
    whole->pool->resubmits = true;
}

/* With the device's lock. */
static void drop_template(lap_vk_device *device, buffer *from) {
    lap_vk_template *template = from->recorder.template;
    if (template && template->submits > 1)
        from->pool->resubmits = true;
    else if (template && template->submits == 1 && !from->says_one_submit)
        from->pool->single_uses = LAP_MIN(from->pool->single_uses + 1, TRUSTED_RECORDINGS);
    lap_vk_release_template(device, template);
    lap_vk_return_meter(device, from->recorder.meter);
    from->recorder.template = NULL;
    from->recorder.meter = NULL;
}

/* These two need both locks. */
static void free_buffer(lap_vk_device *device, buffer *gone) {
    VkCommandBuffer seated = gone->recorder.handle;
    atomic_compare_exchange_strong(&lap_vk_seat_of(seated)->handle, &seated, NULL);
    buffers_freed++;
    drop_template(device, gone);
    DL_DELETE(gone->pool->buffers, gone);
    lap_vk_remove(&device->commands.buffers, &gone->keyed);
    free(gone);
}

static void free_pool(lap_vk_device *device, pool *gone) {
    for (buffer *each = gone->buffers, *next; each; each = next) {
        next = each->next;
        free_buffer(device, each);
    }
    lap_vk_remove(&device->commands.pools, &gone->keyed);
    free(gone);
}

void lap_vk_free_commands(lap_vk_device *device) {
    while (device->commands.pools)
        free_pool(device, (pool *)device->commands.pools);
}

/* Work that is not seen would leave a hole in figures that pass for whole. */
static void give_up(lap_vk_device *device) {
    if (atomic_exchange(&device->timed, false))
        lap_note_loss("the rest of a device's work went untimed: out of memory");
}

static VkResult on_CreateCommandPool(VkDevice handle, const VkCommandPoolCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkCommandPool *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreateCommandPool(handle, info, allocator, made);
    if (result != VK_SUCCESS || !lap_vk_is_watched(device))
        return result;
    pool *added = calloc(1, sizeof *added);
    if (added && !(info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT))
        added->family = lap_vk_family_of(&device->features, info->queueFamilyIndex);
    lap_lock(&device->commands.mutex);
    bool kept = added && lap_vk_add(&device->commands.pools, &added->keyed, LAP_VK_ID(*made));
    lap_unlock(&device->commands.mutex);
    if (!kept) {
        free(added);
        give_up(device);
    }
    return result;
}

static void on_DestroyCommandPool(VkDevice handle, VkCommandPool gone,
                                  const VkAllocationCallbacks *allocator) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (lap_vk_is_watched(device)) {
        lap_lock(&device->mutex);
        lap_lock(&device->commands.mutex);
        pool *found = lap_vk_find(device->commands.pools, LAP_VK_ID(gone));
        if (found)
            free_pool(device, found);
        lap_unlock(&device->commands.mutex);
        lap_unlock(&device->mutex);
    }
    device->next.DestroyCommandPool(handle, gone, allocator);
}

static bool add_buffer(lap_vk_device *device, const VkCommandBufferAllocateInfo *info,
                       VkCommandBuffer handle) {
    pool *owner = lap_vk_find(device->commands.pools, LAP_VK_ID(info->commandPool));
    buffer *added = owner ? calloc(1, sizeof *added) : NULL;
    if (!added || !lap_vk_add(&device->commands.buffers, &added->keyed, LAP_VK_ID(handle))) {
        free(added);
        return false;
    }
    added->pool = owner;
    added->secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
    DL_APPEND(owner->buffers, added);
    return true;
}

static VkResult on_AllocateCommandBuffers(VkDevice handle, const VkCommandBufferAllocateInfo *info,
                                          VkCommandBuffer *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.AllocateCommandBuffers(handle, info, made);
    if (result != VK_SUCCESS || !lap_vk_is_watched(device))
        return result;
    bool kept = true;
    lap_lock(&device->commands.mutex);
    for (uint32_t index = 0; index < info->commandBufferCount; index++)
        kept &= add_buffer(device, info, made[index]);
    lap_unlock(&device->commands.mutex);
    if (!kept)
        give_up(device);
    return result;
}

static void on_FreeCommandBuffers(VkDevice handle, VkCommandPool from, uint32_t count,
                                  const VkCommandBuffer *gone) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (lap_vk_is_watched(device)) {
        lap_lock(&device->mutex);
        lap_lock(&device->commands.mutex);
        for (uint32_t index = 0; index < count; index++) {
            buffer *found = lap_vk_find(device->commands.buffers, LAP_VK_ID(gone[index]));
            if (found)
                free_buffer(device, found);
        }
        lap_unlock(&device->commands.mutex);
        lap_unlock(&device->mutex);
    }
    device->next.FreeCommandBuffers(handle, from, count, gone);
}

static void begin_recording(lap_vk_device *device, buffer *begun, VkCommandBuffer handle,
                            const VkCommandBufferBeginInfo *info) {
    bool timed = lap_vk_is_timed(device);
    bool simultaneous = info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    lap_lock(&device->mutex);
    drop_template(device, begun);
    lap_vk_meter *meter = timed ? lap_vk_take_meter(device) : NULL;
    lap_vk_template *template = meter ? lap_vk_take_template(device, simultaneous) : NULL;
    if (!template)
        lap_vk_return_meter(device, meter);
    lap_unlock(&device->mutex);
    if (!template) {
        give_up(device);
        return;
    }
    const pool *owner = begun->pool;
    bool in_pass =
        begun->secondary && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    /* Such a secondary may run twice within one primary, and so overwrite its own stamps. */
    template->timed_by_caller = begun->secondary &&simultaneous && !in_pass;
    begun->says_one_submit = info->flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    /* A checking run needs the bindings of every buffer, as a lasting one keeps them. */
    begun->recorder = (lap_vk_recorder){
        .device = device,
        .handle = handle,
        .template = template,
        .meter = meter,
        .can_stamp = lap_vk_can_stamp(owner->family, template),
        .uses = template->timed_by_caller || device->outputs                    ? LAP_VK_LASTING
                : begun->says_one_submit                                        ? LAP_VK_ONCE
                : owner->single_uses == TRUSTED_RECORDINGS && !owner->resubmits ? LAP_VK_LIKELY_ONCE
                                                                                : LAP_VK_LASTING,
        .runs_on_several = simultaneous && owner->family.queues > 1};
    lap_vk_seat *seat = lap_vk_seat_of(handle);
    if (atomic_compare_exchange_strong(&seat->handle, &(VkCommandBuffer){NULL}, handle))
        seat->recorder = &begun->recorder;
    const VkCommandBufferInheritanceConditionalRenderingInfoEXT *condition = lap_vk_chained(
        begun->secondary && info->pInheritanceInfo ? info->pInheritanceInfo->pNext : NULL,
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_CONDITIONAL_RENDERING_INFO_EXT);
    meter->bindings.conditional = condition && condition->conditionalRenderingEnable;
    if (in_pass)
        lap_vk_continue_pass(&begun->recorder, info->pInheritanceInfo);
}

/* A buffer that is reset keeps its template until it is begun again, or freed. */
static VkResult on_BeginCommandBuffer(VkCommandBuffer handle,
                                      const VkCommandBufferBeginInfo *info) {
    lap_vk_device *device = lap_vk_device_of(handle);
    buffer *begun = find_buffer(device, handle);
    if (begun)
        begin_recording(device, begun, handle, info);
    return device->next.BeginCommandBuffer(handle, info);
}

static void end_recording(lap_vk_recorder *to) {
    lap_vk_device *device = to->device;
    lap_vk_end_run(to);
    lap_vk_leave_suspended(to);
    if (to->pass.open)
        to->template->drawn = *lap_vk_total_of(&to->meter->pass, &device->frames.catalog);
    if (to->template->timed_by_caller) {
        lap_vk_contents *contents = &to->template->contents;
        contents->rows = contents->counts.passes = contents->manners = 0;
    }
    lap_lock(&device->mutex);
    lap_vk_return_meter(device, to->meter);
    lap_unlock(&device->mutex);
    to->meter = NULL;
}

static VkResult on_EndCommandBuffer(VkCommandBuffer handle) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_recorder *to = lap_vk_recorder_of(device, handle);
    if (to)
        end_recording(to);
    return device->next.EndCommandBuffer(handle);
}

const lap_vk_hook lap_vk_command_hooks[] = {LAP_VK_HOOK(CreateCommandPool),
                                            LAP_VK_HOOK(DestroyCommandPool),
                                            LAP_VK_HOOK(AllocateCommandBuffers),
                                            LAP_VK_HOOK(FreeCommandBuffers),
                                            LAP_VK_HOOK(BeginCommandBuffer),
                                            LAP_VK_HOOK(EndCommandBuffer),
                                            {0}};
