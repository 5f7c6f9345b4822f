#include "vulkan/memory.h"

#include "vulkan/hooks.h"
#include "vulkan/internal_shaders.h"
#include "vulkan/outputs.h"

#include <stdlib.h>

typedef lap_vk_memory memory;

static uint64_t weight_of(const lap_vk_tenant *tenant) {
    return tenant->weightless ? 0 : tenant->share;
}

static void enter(lap_vk_device *device, lap_vk_tenant *tenant, const char *label) {
    tenant->holding = lap_ledger_add(&device->frames.ledger, tenant->kind,
                                     (lap_label){label, SIZE_MAX}, weight_of(tenant));
}

static void enter_newcomer(lap_vk_device *device) {
    lap_vk_tenant *newcomer = device->newcomer ? atomic_exchange(&device->newcomer, NULL) : NULL;
    if (newcomer)
        enter(device, newcomer, "");
}

void lap_vk_enter_newcomer(lap_vk_device *device) {
    if (!device->newcomer)
        return;
    lap_lock(&device->objects.mutex);
    enter_newcomer(device);
    lap_unlock(&device->objects.mutex);
}

void lap_vk_admit(lap_vk_device *device, lap_vk_tenant *tenant, lap_object_kind kind) {
    tenant->kind = kind;
    enter_newcomer(device);
    if (device->instance->is_webgpu)
        device->newcomer = tenant;
    else
        enter(device, tenant, "");
}

static void set_share(lap_vk_device *device, lap_vk_tenant *tenant, uint64_t share) {
    tenant->share = share;
    if (weight_of(tenant) != tenant->holding.bytes)
        lap_ledger_resize(&device->frames.ledger, &tenant->holding, weight_of(tenant));
}

void lap_vk_label_tenant(lap_vk_device *device, lap_vk_tenant *tenant, const char *label) {
    bool is_new = device->newcomer == tenant;
    if (is_new)
        device->newcomer = NULL;
    if (lap_vk_is_internal(label))
        lap_ledger_remove(&device->frames.ledger, &tenant->holding);
    else if (is_new)
        enter(device, tenant, label);
    else
        lap_ledger_relabel(&device->frames.ledger, &tenant->holding, (lap_label){label, SIZE_MAX});
    if (device->outputs)
        tenant->name = *label ? lap_intern(&device->frames.names, label, SIZE_MAX) : NULL;
    tenant->weightless &= !*label;
    set_share(device, tenant, tenant->share);
}

static uint64_t reach_before(const memory *in, size_t index) {
    return index > 0 ? in->tenants.items[index - 1]->reach : 0;
}

static uint64_t share_at(const memory *in, size_t index) {
    const lap_vk_tenant *tenant = in->tenants.items[index];
    return tenant->end - LAP_MIN(tenant->end, LAP_MAX(tenant->offset, reach_before(in, index)));
}

/* Once the one before this index has come or gone. */
static void share_from(lap_vk_device *device, memory *in, size_t index) {
    for (bool changed = true; changed && index < in->tenants.count; index++) {
        lap_vk_tenant *tenant = in->tenants.items[index];
        uint64_t reach = LAP_MAX(reach_before(in, index), tenant->end);
        changed = reach != tenant->reach;
        tenant->reach = reach;
        set_share(device, tenant, share_at(in, index));
    }
}

static size_t first_after(const memory *in, uint64_t offset) {
    size_t low = 0, high = in->tenants.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (in->tenants.items[middle]->offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Here and in the next, shares shrink before any grows, or the peak would be too high. */
static void move_in(lap_vk_device *device, lap_vk_tenant *tenant, memory *in, uint64_t offset,
                    uint64_t bytes) {
    if (!in || !LAP_RESERVE(&lap_vk_heap, in->tenants, in->tenants.count + 1)) {
        lap_lock(&device->frames.ledger.mutex);
        device->frames.ledger.totals.watched = false;
        lap_unlock(&device->frames.ledger.mutex);
        return;
    }
    size_t at = first_after(in, offset);
    lap_vk_tenant **place = in->tenants.items + at;
    memmove((void *)(place + 1), (void *)place, (in->tenants.count++ - at) * sizeof *place);
    *place = tenant;
    if (device->outputs)
        tenant->number = ++device->outputs->tenants;
    tenant->memory = in;
    tenant->offset = offset;
    tenant->end = offset + bytes;
    tenant->reach = LAP_MAX(reach_before(in, at), tenant->end);
    share_from(device, in, at + 1);
    set_share(device, tenant, share_at(in, at));
}

void lap_vk_evict(lap_vk_device *device, lap_vk_tenant *tenant) {
    enter_newcomer(device);
    lap_ledger_remove(&device->frames.ledger, &tenant->holding);
    if (device->outputs)
        lap_vk_forget_resource(device, tenant);
    memory *from = tenant->memory;
    if (!from)
        return;
    size_t at = first_after(from, tenant->offset) - 1;
    while (from->tenants.items[at] != tenant)
        at--;
    lap_vk_tenant **place = from->tenants.items + at;
    memmove((void *)place, (void *)(place + 1), (--from->tenants.count - at) * sizeof *place);
    share_from(device, from, at);
}

bool lap_vk_is_aliased(const lap_vk_tenant *tenant) {
    const memory *in = tenant->memory;
    return in && (tenant->share < tenant->end - tenant->offset ||
                  in->tenants.items[first_after(in, tenant->end - 1) - 1] != tenant);
}

void lap_vk_bind_tenant(lap_vk_device *device, lap_vk_tenant *tenant, VkDeviceMemory to,
                        uint64_t offset, uint64_t bytes) {
    if (!tenant->memory)
        move_in(device, tenant, lap_vk_find_object(device, LAP_VK_MEMORY, LAP_VK_ID(to)), offset,
                bytes);
}

void lap_vk_bind_in_pieces(lap_vk_device *device, VkDeviceMemory to, lap_object_kind kind) {
    memory *in = lap_vk_find_object(device, LAP_VK_MEMORY, LAP_VK_ID(to));
    if (!in || in->whole.memory)
        return;
    in->whole.kind = kind;
    enter(device, &in->whole, "(memory that is bound in pieces)");
    move_in(device, &in->whole, in, 0, in->bytes);
}

/* Memory may be freed before what is bound to it is destroyed. */
static void release_memory(lap_vk_device *device, void *object) {
    memory *gone = object;
    if (device->outputs)
        lap_vk_forget_memory(device, gone);
    enter_newcomer(device);
    for (size_t index = 0; index < gone->tenants.count; index++) {
        set_share(device, gone->tenants.items[index], 0);
        gone->tenants.items[index]->memory = NULL;
    }
    lap_ledger_remove(&device->frames.ledger, &gone->whole.holding);
    free((void *)gone->tenants.items);
    free(gone);
}

/* The parts of an output that nothing writes must be the same in every run. WebGPU and ggml read
 * back no such parts, and allocate much. */
static void zero(const lap_vk_device *device, const memory *fresh) {
    void *mapped;
    if (device->next.MapMemory(device->handle, fresh->handle, 0, VK_WHOLE_SIZE, 0, &mapped) !=
        VK_SUCCESS)
        return;
    memset(mapped, 0, fresh->bytes);
    VkMappedMemoryRange whole = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, fresh->handle, 0,
                                 VK_WHOLE_SIZE};
    if (!(fresh->flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        device->next.FlushMappedMemoryRanges(device->handle, 1, &whole);
    device->next.UnmapMemory(device->handle, fresh->handle);
}

static void prepare_for_check(const lap_vk_device *device, const VkMemoryAllocateInfo *info,
                              memory *fresh) {
    const VkImportMemoryHostPointerInfoEXT *host =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
    const VkExportMemoryAllocateInfo *exported =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    const VkImportMemoryFdInfoKHR *imported =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    fresh->flags = device->features.memory.memoryTypes[info->memoryTypeIndex].propertyFlags;
    fresh->shared = (exported && exported->handleTypes) || (imported && imported->handleType);
    fresh->is_host_pointer = host && host->handleType;
    if (fresh->is_host_pointer) {
        fresh->flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        fresh->mapped = host->pHostPointer;
        fresh->mapped_end = fresh->bytes;
    } else if (fresh->flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT && !fresh->shared &&
               !device->instance->is_webgpu && !device->instance->is_ggml) {
        zero(device, fresh);
    }
}

static VkResult on_AllocateMemory(VkDevice handle, const VkMemoryAllocateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDeviceMemory *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.AllocateMemory(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    memory facts = {
        .object.release = release_memory, .bytes = info->allocationSize, .handle = *made};
    if (device->outputs)
        prepare_for_check(device, info, &facts);
    return lap_vk_keep_copy(device, result, LAP_VK_MEMORY, made, &facts, sizeof facts);
}

static void on_FreeMemory(VkDevice handle, VkDeviceMemory freed,
                          const VkAllocationCallbacks *allocator) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_forget_object(device, LAP_VK_MEMORY, LAP_VK_ID(freed));
    device->next.FreeMemory(handle, freed, allocator);
}

/* All three kinds of bind have these members, of different types. */
#define BIND_EACH(count, binds, kind)                                                              \
    for (uint32_t at = 0; at < (count); at++)                                                      \
        for (uint32_t piece = 0; piece < (binds)[at].bindCount; piece++)                           \
    lap_vk_bind_in_pieces(device, (binds)[at].pBinds[piece].memory, kind)

static VkResult on_QueueBindSparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *infos,
                                   VkFence fence) {
    lap_vk_device *device = lap_vk_device_of(queue);
    VkResult result = device->next.QueueBindSparse(queue, count, infos, fence);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    lap_lock(&device->objects.mutex);
    for (uint32_t index = 0; index < count; index++) {
        const VkBindSparseInfo *info = &infos[index];
        BIND_EACH(info->bufferBindCount, info->pBufferBinds, LAP_OBJECT_BUFFER);
        BIND_EACH(info->imageOpaqueBindCount, info->pImageOpaqueBinds, LAP_OBJECT_TEXTURE);
        BIND_EACH(info->imageBindCount, info->pImageBinds, LAP_OBJECT_TEXTURE);
    }
    lap_unlock(&device->objects.mutex);
    return result;
}

const lap_vk_hook lap_vk_memory_hooks[] = {
    LAP_VK_HOOK(AllocateMemory), LAP_VK_HOOK(FreeMemory), LAP_VK_HOOK(QueueBindSparse), {0}};
