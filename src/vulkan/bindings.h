/* What is bound in a command buffer that is being recorded, and the hooks that bind it. They keep
 * only handles and numbers, and nothing once the buffer is sure to go unsampled. */
#ifndef LAP_VULKAN_BINDINGS_H
#define LAP_VULKAN_BINDINGS_H

#include "vulkan/assembly.h"
#include "vulkan/set_layouts.h"

/* Past these, the bytes that are bound are not known. */
enum {
    LAP_VK_BOUND_SETS = 32,
    LAP_VK_DYNAMIC_OFFSETS = 16, /* Of one set. */
};

enum {
    /* A shader object goes by the place of its stage's bit. Those of draws are below this one. */
    LAP_VK_OBJECT_STAGES = 8
};

typedef enum lap_vk_bind_point {
    LAP_VK_FOR_DRAWS,
    LAP_VK_FOR_DISPATCHES,
    LAP_VK_FOR_RAYS,
    LAP_VK_BIND_POINTS
} lap_vk_bind_point;

/* Of one bind point. */
typedef struct lap_vk_sets {
    uint32_t bound, pushed; /* A bit for each set that is so. The rest is stale without it. */
    uint64_t push_layout;   /* A pipeline layout. */
    LAP_ARRAY(lap_vk_descriptor) pushes;
    uint64_t handles[LAP_VK_BOUND_SETS];
    uint32_t offsets[LAP_VK_BOUND_SETS][LAP_VK_DYNAMIC_OFFSETS];
} lap_vk_sets;

typedef struct lap_vk_bindings {
    bool changed;      /* Anything that draws use, since they last looked. */
    bool conditional;  /* A buffer decides whether work runs at all. */
    uint32_t vertices; /* A bit for each of vertex_ranges that is bound. */
    uint32_t objects;  /* Likewise. With any, no pipeline is bound for draws. */
    lap_vk_assembly assembly;
    lap_vk_range indices;
    uint64_t shader_objects[LAP_VK_OBJECT_STAGES];
    lap_vk_range vertex_ranges[LAP_VK_VERTEX_BUFFERS];
    lap_vk_sets sets[LAP_VK_BIND_POINTS];
} lap_vk_bindings;

/* They keep their memory. */
void lap_vk_unbind_all(lap_vk_bindings *bindings);
void lap_vk_free_bindings(lap_vk_bindings *bindings);

#endif
