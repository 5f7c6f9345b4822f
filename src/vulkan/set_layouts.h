/* Layouts of descriptor sets, and how descriptors are written by them. */
#ifndef LAP_VULKAN_SET_LAYOUTS_H
#define LAP_VULKAN_SET_LAYOUTS_H

#include "vulkan/buffers.h"

typedef enum lap_vk_descriptor_kind {
    LAP_VK_OF_NOTHING, /* That counts as bound: a sampler, an input attachment or inline data. */
    LAP_VK_OF_RANGE,
    LAP_VK_OF_BUFFER_VIEW,
    LAP_VK_OF_IMAGE_VIEW,
    LAP_VK_OF_ANYTHING /* It may change once it is bound, be left unwritten, or is one of many. */
} lap_vk_descriptor_kind;

/* A view's handle stands in place of the buffer's. Zeroed, it is a null descriptor. */
typedef lap_vk_range lap_vk_descriptor;

typedef struct lap_vk_binding {
    uint32_t number, count;
    lap_vk_descriptor_kind kind;
    uint32_t first;        /* Among the set's descriptors, which lack the first and last kinds. */
    uint32_t first_offset; /* Among its dynamic offsets. */
    bool dynamic;          /* It takes one of those for each descriptor. */
} lap_vk_binding;

typedef struct lap_vk_set_layout {
    lap_vk_object object;
    uint32_t references; /* Sets and the like outlive its handle. The objects' lock guards it. */
    bool pushed;
    bool has_open; /* Some binding is of anything. */
    uint32_t descriptors, offsets;
    /* Each binding numbered below this is one buffer range without a dynamic offset, and its number
     * is its place among the set's descriptors. */
    uint32_t plain_ranges;
    uint32_t count;
    lap_vk_binding bindings[]; /* By number. */
} lap_vk_set_layout;

/* These two need the objects' lock. The first gives NULL for one that is not known, and the second
 * accepts that. */
lap_vk_set_layout *lap_vk_hold_set_layout(lap_vk_device *device, VkDescriptorSetLayout handle);
void lap_vk_release_set_layout(lap_vk_device *device, void *layout);

/* The rest take no lock. This gives that of a pipeline layout's pushed set, or NULL. */
const lap_vk_set_layout *lap_vk_pushed_layout(lap_vk_device *device, uint64_t id);

/* Each gives NULL if there is none of that number. Most layouts have no gaps, and need no search.
 */
const lap_vk_binding *lap_vk_search_bindings(const lap_vk_set_layout *layout, uint32_t number);
static inline const lap_vk_binding *lap_vk_binding_of(const lap_vk_set_layout *layout,
                                                      uint32_t number) {
    return number < layout->count && layout->bindings[number].number == number
               ? &layout->bindings[number]
               : lap_vk_search_bindings(layout, number);
}

/* A set's contents, wherever they are kept. */
typedef struct lap_vk_descriptors {
    const lap_vk_set_layout *layout; /* NULL if the set is not known. */
    lap_vk_descriptor *items;
} lap_vk_descriptors;

void lap_vk_write_descriptors(lap_vk_descriptors to, const VkWriteDescriptorSet *write);
void lap_vk_copy_descriptors(lap_vk_descriptors to, lap_vk_descriptors from,
                             const VkCopyDescriptorSet *copy);

typedef struct lap_vk_update_template {
    lap_vk_object object;
    VkPipelineBindPoint point; /* If it is for pushing. */
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
} lap_vk_update_template;

void lap_vk_write_by_template(lap_vk_descriptors to, const lap_vk_update_template *template,
                              const void *data);

#endif
