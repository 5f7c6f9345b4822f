#include "vulkan/set_layouts.h"

#include "vulkan/census.h"
#include "vulkan/hooks.h"

#include <stdlib.h>

enum {
    /* A shader picks from a longer array, and touches little of it. */
    LONGEST_ARRAY = 256
};

typedef struct pipeline_layout {
    lap_vk_object object;
    lap_vk_set_layout *pushed;
} pipeline_layout;

lap_vk_set_layout *lap_vk_hold_set_layout(lap_vk_device *device, VkDescriptorSetLayout handle) {
    lap_vk_set_layout *found = lap_vk_find_object(device, LAP_VK_SET_LAYOUT, LAP_VK_ID(handle));
    if (found)
        found->references++;
    return found;
}

void lap_vk_release_set_layout(lap_vk_device *device, void *layout) {
    (void)device;
    if (layout && --((lap_vk_set_layout *)layout)->references == 0)
        free(layout);
}

const lap_vk_set_layout *lap_vk_pushed_layout(lap_vk_device *device, uint64_t id) {
    const pipeline_layout *found = lap_vk_find_object(device, LAP_VK_PIPELINE_LAYOUT, id);
    return found ? found->pushed : NULL;
}

static int by_number(const void *first, const void *second) {
    uint32_t one = ((const lap_vk_binding *)first)->number;
    uint32_t other = ((const lap_vk_binding *)second)->number;
    return (one > other) - (one < other);
}

const lap_vk_binding *lap_vk_search_bindings(const lap_vk_set_layout *layout, uint32_t number) {
    return bsearch(&(lap_vk_binding){.number = number}, layout->bindings, layout->count,
                   sizeof *layout->bindings, by_number);
}

static lap_vk_descriptor_kind kind_of(VkDescriptorType type) {
    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
        return LAP_VK_OF_NOTHING;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
        return LAP_VK_OF_RANGE;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return LAP_VK_OF_BUFFER_VIEW;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        return LAP_VK_OF_IMAGE_VIEW;
    default:
        return LAP_VK_OF_ANYTHING;
    }
}

static bool is_kept(lap_vk_descriptor_kind kind) {
    return kind != LAP_VK_OF_NOTHING && kind != LAP_VK_OF_ANYTHING;
}

/* An update that passes the end of one binding goes on in the next. */
typedef struct cursor {
    lap_vk_descriptors set;
    const lap_vk_binding *binding;
    uint32_t element;
} cursor;

static cursor cursor_at(lap_vk_descriptors set, uint32_t binding, uint32_t element) {
    return (cursor){set, set.layout ? lap_vk_binding_of(set.layout, binding) : NULL, element};
}

/* NULL for one that is not kept. */
static inline lap_vk_descriptor *take_next(cursor *at) {
    while (at->binding && at->element >= at->binding->count) {
        at->element -= at->binding->count;
        if (++at->binding == at->set.layout->bindings + at->set.layout->count)
            at->binding = NULL;
    }
    uint32_t element = at->element++;
    return at->binding && is_kept(at->binding->kind) ? &at->set.items[at->binding->first + element]
                                                     : NULL;
}

/* A template's data need not be aligned. */
static void write_each(cursor at, lap_vk_descriptor_kind kind, uint32_t count, const char *data,
                       size_t stride) {
    _Static_assert(sizeof(lap_vk_descriptor) == sizeof(VkDescriptorBufferInfo), "They are alike");
    size_t view = kind == LAP_VK_OF_IMAGE_VIEW ? offsetof(VkDescriptorImageInfo, imageView) : 0;
    for (uint32_t index = 0; is_kept(kind) && index < count; index++) {
        lap_vk_descriptor *to = take_next(&at);
        if (to && kind == LAP_VK_OF_RANGE)
            memcpy(to, data + index * stride, sizeof *to);
        else if (to)
            memcpy(&to->buffer, data + index * stride + view, sizeof to->buffer);
    }
}

/* Whether so many ranges lie side by side in the set. The bindings of one update are of one type.
 */
static bool has_ranges_from(cursor at, uint32_t count) {
    return at.binding && at.binding->kind == LAP_VK_OF_RANGE && !at.set.layout->has_open &&
           (uint64_t)at.binding->first + at.element + count <= at.set.layout->descriptors;
}

void lap_vk_write_descriptors(lap_vk_descriptors to, const VkWriteDescriptorSet *write) {
    cursor at = cursor_at(to, write->dstBinding, write->dstArrayElement);
    lap_vk_descriptor_kind kind = kind_of(write->descriptorType);
    uint32_t count = write->descriptorCount;
    if (kind == LAP_VK_OF_RANGE && has_ranges_from(at, count))
        memcpy(to.items + at.binding->first + at.element, write->pBufferInfo,
               count * sizeof *to.items);
    else if (kind == LAP_VK_OF_RANGE)
        write_each(at, kind, count, (const char *)write->pBufferInfo, sizeof *write->pBufferInfo);
    else if (kind == LAP_VK_OF_IMAGE_VIEW)
        write_each(at, kind, count, (const char *)write->pImageInfo, sizeof *write->pImageInfo);
    else
        write_each(at, kind, count, (const char *)write->pTexelBufferView, sizeof(VkBufferView));
}

void lap_vk_write_by_template(lap_vk_descriptors to, const lap_vk_update_template *template,
                              const void *data) {
    for (uint32_t index = 0; template && index < template->count; index++) {
        const VkDescriptorUpdateTemplateEntry *entry = &template->entries[index];
        write_each(cursor_at(to, entry->dstBinding, entry->dstArrayElement),
                   kind_of(entry->descriptorType), entry->descriptorCount,
                   (const char *)data + entry->offset, entry->stride);
    }
}

void lap_vk_copy_descriptors(lap_vk_descriptors to, lap_vk_descriptors from,
                             const VkCopyDescriptorSet *copy) {
    /* No such buffer or view is known, so its bytes are not. */
    const lap_vk_descriptor unknown = {.buffer = UINT64_MAX};
    cursor target = cursor_at(to, copy->dstBinding, copy->dstArrayElement);
    cursor source = cursor_at(from, copy->srcBinding, copy->srcArrayElement);
    for (uint32_t index = 0; index < copy->descriptorCount; index++) {
        const lap_vk_descriptor *read = take_next(&source);
        lap_vk_descriptor *written = take_next(&target);
        if (written)
            *written = read ? *read : unknown;
    }
}

static lap_vk_binding describe(const VkDescriptorSetLayoutBinding *given, bool has_flags) {
    VkDescriptorType type = given->descriptorType;
    lap_vk_descriptor_kind kind = kind_of(type);
    bool open = is_kept(kind) && (has_flags || given->descriptorCount > LONGEST_ARRAY);
    return (lap_vk_binding){.number = given->binding,
                            .count = given->descriptorCount,
                            .kind = open ? LAP_VK_OF_ANYTHING : kind,
                            .dynamic = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                                       type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC};
}

static lap_vk_set_layout *read_layout(const VkDescriptorSetLayoutCreateInfo *info) {
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = lap_vk_chained(
        info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    lap_vk_set_layout *layout =
        malloc(sizeof *layout + info->bindingCount * sizeof *layout->bindings);
    if (!layout)
        return NULL;
    *layout = (lap_vk_set_layout){.object.release = lap_vk_release_set_layout,
                                  .references = 1,
                                  .pushed = info->flags &
                                            VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                  .count = info->bindingCount};
    for (uint32_t index = 0; index < layout->count; index++)
        layout->bindings[index] =
            describe(&info->pBindings[index],
                     flags && index < flags->bindingCount && flags->pBindingFlags[index]);
    qsort(layout->bindings, layout->count, sizeof *layout->bindings, by_number);
    for (lap_vk_binding *each = layout->bindings; each < layout->bindings + layout->count; each++) {
        each->first = layout->descriptors;
        each->first_offset = layout->offsets;
        layout->descriptors += is_kept(each->kind) ? each->count : 0;
        layout->has_open |= each->kind == LAP_VK_OF_ANYTHING;
        layout->offsets += each->dynamic ? each->count : 0;
        layout->plain_ranges += each->number == layout->plain_ranges &&
                                each->kind == LAP_VK_OF_RANGE && each->count == 1 && !each->dynamic;
    }
    return layout;
}

static VkResult on_CreateDescriptorSetLayout(VkDevice handle,
                                             const VkDescriptorSetLayoutCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDescriptorSetLayout *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreateDescriptorSetLayout(handle, info, allocator, made);
    if (result == VK_SUCCESS && lap_vk_is_timed(device))
        lap_vk_keep_object(device, LAP_VK_SET_LAYOUT, LAP_VK_ID(*made), read_layout(info));
    return lap_vk_count_other(device, result);
}

static void release_pipeline_layout(lap_vk_device *device, void *object) {
    lap_vk_release_set_layout(device, ((pipeline_layout *)object)->pushed);
    free(object);
}

/* At most one of its sets is pushed. Nothing is kept of one that has none. */
static VkResult on_CreatePipelineLayout(VkDevice handle, const VkPipelineLayoutCreateInfo *info,
                                        const VkAllocationCallbacks *allocator,
                                        VkPipelineLayout *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreatePipelineLayout(handle, info, allocator, made);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    lap_lock(&device->objects.mutex);
    for (uint32_t index = 0; index < info->setLayoutCount; index++) {
        lap_vk_set_layout *set = lap_vk_hold_set_layout(device, info->pSetLayouts[index]);
        pipeline_layout *added = set && set->pushed ? malloc(sizeof *added) : NULL;
        if (added) {
            *added = (pipeline_layout){{.release = release_pipeline_layout}, set};
            lap_vk_add_object(device, LAP_VK_PIPELINE_LAYOUT, LAP_VK_ID(*made), added);
        } else {
            lap_vk_release_set_layout(device, set);
        }
    }
    lap_unlock(&device->objects.mutex);
    return lap_vk_count_other(device, result);
}

static VkResult on_CreateDescriptorUpdateTemplate(VkDevice handle,
                                                  const VkDescriptorUpdateTemplateCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkDescriptorUpdateTemplate *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.CreateDescriptorUpdateTemplate(handle, info, allocator, made);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    uint32_t count = info->descriptorUpdateEntryCount;
    lap_vk_update_template *added = malloc(sizeof *added + count * sizeof *added->entries);
    if (added) {
        *added = (lap_vk_update_template){.point = info->pipelineBindPoint, .count = count};
        memcpy(added->entries, info->pDescriptorUpdateEntries, count * sizeof *added->entries);
    }
    lap_vk_keep_object(device, LAP_VK_UPDATE_TEMPLATE, LAP_VK_ID(*made), added);
    return lap_vk_count_other(device, result);
}

LAP_VK_DEFINE_DESTROY(DescriptorSetLayout, LAP_VK_SET_LAYOUT)
LAP_VK_DEFINE_DESTROY(PipelineLayout, LAP_VK_PIPELINE_LAYOUT)
LAP_VK_DEFINE_DESTROY(DescriptorUpdateTemplate, LAP_VK_UPDATE_TEMPLATE)

const lap_vk_hook lap_vk_layout_hooks[] = {LAP_VK_HOOK(CreateDescriptorSetLayout),
                                           LAP_VK_HOOK(DestroyDescriptorSetLayout),
                                           LAP_VK_HOOK(CreatePipelineLayout),
                                           LAP_VK_HOOK(DestroyPipelineLayout),
                                           LAP_VK_HOOK(CreateDescriptorUpdateTemplate),
                                           LAP_VK_HOOK(DestroyDescriptorUpdateTemplate),
                                           {0}};
