#include "vulkan/descriptor_sets.h"

#include "vulkan/census.h"
#include "vulkan/hooks.h"

#include <stdlib.h>
#include <utlist.h>

typedef struct set {
    lap_vk_object object;
    uint64_t id;
    struct pool *pool;
    struct set *prev, *next;
    lap_vk_set_layout *layout;
    uint32_t capacity;
    lap_vk_descriptor descriptors[];
} set;

typedef struct pool {
    lap_vk_object object;
    set *sets;
    set *spares; /* Many programs allocate their sets anew for each frame. */
} pool;

lap_vk_descriptors lap_vk_descriptors_of(lap_vk_device *device, uint64_t id) {
    set *found = lap_vk_find_object(device, LAP_VK_DESCRIPTOR_SET, id);
    return found ? (lap_vk_descriptors){found->layout, found->descriptors}
                 : (lap_vk_descriptors){0};
}

static void release_set(lap_vk_device *device, void *object) {
    set *gone = object;
    lap_vk_release_set_layout(device, gone->layout);
    DL_DELETE(gone->pool->sets, gone);
    LL_PREPEND(gone->pool->spares, gone);
}

static void empty_pool(lap_vk_device *device, pool *emptied) {
    while (emptied && emptied->sets)
        lap_vk_remove_object(device, LAP_VK_DESCRIPTOR_SET, emptied->sets->id);
}

static void release_pool(lap_vk_device *device, void *object) {
    pool *gone = object;
    empty_pool(device, gone);
    for (set *spare = gone->spares, *next; spare; spare = next) {
        next = spare->next;
        free(spare);
    }
    free(gone);
}

static VkResult on_CreateDescriptorPool(VkDevice handle, const VkDescriptorPoolCreateInfo *info,
                                        const VkAllocationCallbacks *allocator,
                                        VkDescriptorPool *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    pool facts = {.object.release = release_pool};
    VkResult result = device->next.CreateDescriptorPool(handle, info, allocator, made);
    return lap_vk_keep_copy(device, lap_vk_count_unless_webgpu(device, result),
                            LAP_VK_DESCRIPTOR_POOL, made, &facts, sizeof facts);
}

static VkResult on_ResetDescriptorPool(VkDevice handle, VkDescriptorPool reset,
                                       VkDescriptorPoolResetFlags flags) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (lap_vk_is_timed(device)) {
        lap_lock(&device->objects.mutex);
        empty_pool(device, lap_vk_find_object(device, LAP_VK_DESCRIPTOR_POOL, LAP_VK_ID(reset)));
        lap_unlock(&device->objects.mutex);
    }
    return device->next.ResetDescriptorPool(handle, reset, flags);
}

/* With null descriptors. NULL when out of memory. */
static set *take_set(pool *from, uint32_t descriptors) {
    set *taken = from->spares;
    from->spares = taken ? taken->next : NULL;
    if (!taken || taken->capacity < descriptors) {
        free(taken);
        if (!(taken = malloc(sizeof *taken + descriptors * sizeof *taken->descriptors)))
            return NULL;
        taken->capacity = descriptors;
    }
    memset(taken->descriptors, 0, descriptors * sizeof *taken->descriptors);
    return taken;
}

static void add_set(lap_vk_device *device, pool *from, VkDescriptorSetLayout shape, uint64_t id) {
    lap_vk_set_layout *layout = lap_vk_hold_set_layout(device, shape);
    set *added = layout ? take_set(from, layout->descriptors) : NULL;
    if (!added) {
        lap_vk_release_set_layout(device, layout);
        return;
    }
    added->object.release = release_set;
    added->id = id;
    added->pool = from;
    added->layout = layout;
    DL_APPEND(from->sets, added);
    lap_vk_add_object(device, LAP_VK_DESCRIPTOR_SET, id, added);
}

static VkResult on_AllocateDescriptorSets(VkDevice handle, const VkDescriptorSetAllocateInfo *info,
                                          VkDescriptorSet *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.AllocateDescriptorSets(handle, info, made);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    lap_lock(&device->objects.mutex);
    pool *from =
        lap_vk_find_object(device, LAP_VK_DESCRIPTOR_POOL, LAP_VK_ID(info->descriptorPool));
    for (uint32_t index = 0; from && index < info->descriptorSetCount; index++)
        add_set(device, from, info->pSetLayouts[index], LAP_VK_ID(made[index]));
    lap_unlock(&device->objects.mutex);
    return lap_vk_count_objects(device, result, LAP_OBJECT_BIND_GROUP,
                                device->instance->is_webgpu ? 0 : info->descriptorSetCount);
}

static VkResult on_FreeDescriptorSets(VkDevice handle, VkDescriptorPool from, uint32_t count,
                                      const VkDescriptorSet *freed) {
    lap_vk_device *device = lap_vk_device_of(handle);
    for (uint32_t index = 0; index < count; index++)
        lap_vk_forget_object(device, LAP_VK_DESCRIPTOR_SET, LAP_VK_ID(freed[index]));
    return device->next.FreeDescriptorSets(handle, from, count, freed);
}

static void on_UpdateDescriptorSets(VkDevice handle, uint32_t write_count,
                                    const VkWriteDescriptorSet *writes, uint32_t copy_count,
                                    const VkCopyDescriptorSet *copies) {
    lap_vk_device *device = lap_vk_device_of(handle);
    device->next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
    if (!lap_vk_is_timed(device))
        return;
    for (uint32_t index = 0; index < write_count; index++)
        lap_vk_write_descriptors(lap_vk_descriptors_of(device, LAP_VK_ID(writes[index].dstSet)),
                                 &writes[index]);
    for (uint32_t index = 0; index < copy_count; index++)
        lap_vk_copy_descriptors(lap_vk_descriptors_of(device, LAP_VK_ID(copies[index].dstSet)),
                                lap_vk_descriptors_of(device, LAP_VK_ID(copies[index].srcSet)),
                                &copies[index]);
    /* WebGPU allocates sets ahead and uses them again, but writes one for each bind group. */
    if (device->instance->is_webgpu)
        lap_vk_count_objects(device, VK_SUCCESS, LAP_OBJECT_BIND_GROUP, 1);
}

static void on_UpdateDescriptorSetWithTemplate(VkDevice handle, VkDescriptorSet updated,
                                               VkDescriptorUpdateTemplate template,
                                               const void *data) {
    lap_vk_device *device = lap_vk_device_of(handle);
    device->next.UpdateDescriptorSetWithTemplate(handle, updated, template, data);
    if (lap_vk_is_timed(device))
        lap_vk_write_by_template(
            lap_vk_descriptors_of(device, LAP_VK_ID(updated)),
            lap_vk_find_object(device, LAP_VK_UPDATE_TEMPLATE, LAP_VK_ID(template)), data);
}

LAP_VK_DEFINE_DESTROY(DescriptorPool, LAP_VK_DESCRIPTOR_POOL)

const lap_vk_hook lap_vk_descriptor_hooks[] = {LAP_VK_HOOK(CreateDescriptorPool),
                                               LAP_VK_HOOK(DestroyDescriptorPool),
                                               LAP_VK_HOOK(ResetDescriptorPool),
                                               LAP_VK_HOOK(AllocateDescriptorSets),
                                               LAP_VK_HOOK(FreeDescriptorSets),
                                               LAP_VK_HOOK(UpdateDescriptorSets),
                                               LAP_VK_HOOK(UpdateDescriptorSetWithTemplate),
                                               {0}};
