/* What an entry point needs of its pipeline, and what it may write. This takes longer to find than
 * spirv_uses.h does, so only runs that swap shaders or check outputs ask for it. */
#ifndef LAP_SPIRV_NEEDS_H
#define LAP_SPIRV_NEEDS_H

#include "base/memory.h"
#include "vulkan/spirv_layout.h"

typedef enum lap_spirv_descriptor {
    LAP_SPIRV_SAMPLER,
    LAP_SPIRV_COMBINED_IMAGE_SAMPLER,
    LAP_SPIRV_SAMPLED_IMAGE,
    LAP_SPIRV_STORAGE_IMAGE,
    LAP_SPIRV_INPUT_ATTACHMENT,
    LAP_SPIRV_UNIFORM_TEXEL_BUFFER,
    LAP_SPIRV_STORAGE_TEXEL_BUFFER,
    LAP_SPIRV_UNIFORM_BUFFER,
    LAP_SPIRV_STORAGE_BUFFER,
    LAP_SPIRV_OTHER_DESCRIPTOR /* Such as an acceleration structure. */
} lap_spirv_descriptor;

/* A variable that its code refers to. Several may have one binding. */
typedef struct lap_spirv_binding {
    uint32_t set, binding;
    uint32_t count; /* Of descriptors. 0 for an array whose length the module leaves open. */
    lap_spirv_descriptor kind;
    bool writable;
    /* Of a writable buffer. Its text is empty if the binding is written as several types, or if
     * the module stores other bits as floats. */
    lap_spirv_layout layout;
} lap_spirv_binding;

typedef struct lap_spirv_needs {
    LAP_ARRAY(lap_spirv_binding) bindings; /* On the heap. */
    uint64_t push_bytes;   /* The end of its push constants. 0 if it uses none; 1 if not known. */
    uint64_t input_places; /* A bit for each of the first locations where a used input starts. */
    bool reads_elsewhere;  /* It can read what no binding shows, as through a device address. */
    bool writes_by_address;
    bool incomplete; /* It may use anything else too. */
} lap_spirv_needs;

lap_spirv_needs lap_spirv_needs_of(const lap_spirv *module, const lap_spirv_entry_point *entry);
void lap_free_spirv_needs(lap_spirv_needs *needs);

#endif
