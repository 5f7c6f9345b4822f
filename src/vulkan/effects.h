/* In a checking run, what each recorded command may read and write. A template keeps these, and
 * each submit plays them (see playback.h). They refer to the program's objects by handle. */
#ifndef LAP_VULKAN_EFFECTS_H
#define LAP_VULKAN_EFFECTS_H

#include "outputs/steps.h"
#include "vulkan/recorder.h"
#include "vulkan/workloads.h"

typedef enum lap_vk_effect_kind {
    /* A dispatch or a draw. Its shaders and its reads follow, and then its writes. */
    LAP_VK_WORKS,
    LAP_VK_RUNS_SHADER,
    LAP_VK_READS,
    LAP_VK_READS_ANYTHING,
    LAP_VK_READS_ATTACHMENTS,
    LAP_VK_WRITES,
    LAP_VK_WRITES_ANYWHERE, /* In any resource that has one of the usages. */
    LAP_VK_WRITES_ATTACHMENTS,

    LAP_VK_BEGINS_PASS, /* Its attachments follow. */
    LAP_VK_ATTACHES,
    LAP_VK_COPIES,
    LAP_VK_COPIES_PICTURE,
    LAP_VK_FILLS,
    LAP_VK_WRITES_TIMESTAMPS,
    LAP_VK_GOES_UNSEEN /* The text says why. */
} lap_vk_effect_kind;

/* A range of a buffer, or a whole image. */
typedef struct lap_vk_region {
    bool is_image;
    uint64_t handle, offset;
    uint64_t bytes; /* Or VK_WHOLE_SIZE. */
} lap_vk_region;

typedef struct lap_vk_effect {
    lap_vk_effect_kind kind;
    lap_vk_region region, source;
    uint64_t shader_id;
    lap_edit_mask edits;
    /* A write's layout or NULL, or a shader's entry point. It lasts as long as the pipeline. */
    const char *text;
    VkBufferUsageFlags buffer_usages;
    VkImageUsageFlags image_usages;
    VkFormat format;       /* Of a picture... */
    lap_picture_rows rows; /* ...which has no format here. */
} lap_vk_effect;

/* These are for a recorder whose device has `outputs`. */
void lap_vk_add_effect(lap_vk_recorder *to, lap_vk_effect effect);
void lap_vk_note_dispatch(lap_vk_recorder *to, lap_vk_bind_point point, bool indirect);
void lap_vk_note_draws(lap_vk_recorder *to, const lap_vk_draws *draws);
/* Work whose resources the layer cannot see, and which may or may not write to buffers. */
void lap_vk_note_opaque_work(lap_vk_recorder *to, bool writes_buffers);
void lap_vk_note_render_pass(lap_vk_recorder *to, const VkRenderPassBeginInfo *begin);
void lap_vk_note_rendering(lap_vk_recorder *to, const VkRenderingInfo *rendering);
/* The secondary may be NULL. */
void lap_vk_note_secondary(lap_vk_recorder *to, const lap_vk_recorder *secondary);

static inline lap_vk_region lap_vk_region_of_buffer(uint64_t handle, uint64_t offset,
                                                    uint64_t bytes) {
    return (lap_vk_region){false, handle, offset, bytes};
}

static inline lap_vk_region lap_vk_region_of_image(uint64_t handle) {
    return (lap_vk_region){.is_image = true, .handle = handle};
}

#endif
