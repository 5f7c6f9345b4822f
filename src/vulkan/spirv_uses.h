/* The buffers and images that an entry point's code refers to. A pipeline's layout cannot tell:
 * many kernels may share one, and leave in it descriptors that are stale or were never written. */
#ifndef LAP_SPIRV_USES_H
#define LAP_SPIRV_USES_H

#include "base/memory.h"
#include "vulkan/spirv.h"

typedef struct lap_spirv_use {
    uint32_t set, binding;
    uint32_t count; /* Of descriptors. 0 for an array whose length the module leaves open. */
    bool texture;
} lap_spirv_use;

typedef struct lap_spirv_uses {
    LAP_ARRAY(lap_spirv_use) list; /* On the heap. Samplers and input attachments are left out. */
    bool more_buffers, more_textures; /* It can reach others, as through a device address. */
} lap_spirv_uses;

lap_spirv_uses lap_spirv_uses_of(const lap_spirv *module, const lap_spirv_entry_point *entry);

/* The variables and functions that the entry point's code refers to. */
typedef struct lap_spirv_reach {
    uint8_t *states; /* One for each id, on the heap. The caller frees them. */
    uint32_t count;
    bool incomplete; /* It may refer to others too. */
} lap_spirv_reach;

lap_spirv_reach lap_spirv_reach_of(const lap_spirv *module, const lap_spirv_entry_point *entry);

static inline bool lap_spirv_reaches(lap_spirv_reach reach, uint32_t id) {
    return id < reach.count && reach.states[id];
}

#endif
