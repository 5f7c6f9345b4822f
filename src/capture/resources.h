/* Buffers and textures, and what keeps them alive or describes them: views, bind groups, bundles
 * and layouts. A record lasts while the program has a reference to its object, or another record
 * holds it. There can be very many, so they are smaller than objects.h's facts. Any thread. */
#ifndef LAP_CAPTURE_RESOURCES_H
#define LAP_CAPTURE_RESOURCES_H

#include "base/hash.h"
#include "base/texels.h"
#include "capture/alike.h"
#include "capture/spares.h"
#include "frames/ledger.h"
#include "watch/bound_set.h"
#include "watch/guess.h"

/* A resource that another holds, or binds, or both. */
typedef struct lap_part {
    struct lap_resource *held; /* Or NULL. */
    lap_bound bound;           /* Its key is 0 if nothing is bound. */
    uint64_t offset;           /* In a buffer. */
    uint32_t dynamic;          /* Which dynamic offset adds to that, from 1; or 0. */
    uint32_t binding;          /* In a bind group. */
} lap_part;

/* Alone, or as the first member of one of the records below. */
typedef struct lap_resource {
    lap_spare spare;
    struct lap_device *device;
    _Atomic uint32_t holders;
    uint32_t size_class;
    uint64_t key; /* A hash that no other has. */
    lap_holding holding;
    union {
        uint64_t bytes; /* Of a buffer. */
        /* Of a bind group or its layout: the pipeline whose automatic layout that is, or 0. */
        uint64_t owner;
        uint32_t groups; /* Of a pipeline layout: a bit for each that is not empty. */
    };
    size_t part_count;
    lap_part *parts;
} lap_resource;

/* A texture, or a view, which holds its texture. */
typedef struct lap_image {
    lap_resource resource;
    lap_texture_shape shape;
    uint32_t format;
    bool of_surface;
    lap_bound bound;                       /* Of a view. */
    _Atomic(const lap_entry *) attachment; /* Of a view, once it has been one. */
    lap_guess name;                        /* What a pass that draws to it might be called. */
} lap_image;

typedef struct lap_bundle {
    lap_resource resource;
    lap_workload work; /* Less the bytes of what its parts bind. */
    uint32_t draws;
} lap_bundle;

/* A zeroed record of `size` bytes, with one reference, and room for so many parts. NULL for a NULL
 * handle or device, or when out of memory: the object then goes unwatched. */
void *lap_add_resource(const void *handle, struct lap_device *device, size_t size, size_t parts);

/* The same for the kinds of alike.h. One that is known already gains a reference, and gives NULL.
 */
void *lap_add_alike_resource(const void *handle, struct lap_device *device, size_t size,
                             size_t parts);

/* NULL for one that is not watched. */
void *lap_find_resource(const void *handle);

/* These count the program's references. The first returns whether the object is watched. Call the
 * second before WebGPU's own release; it returns whether that reference was the last. */
bool lap_retain_resource(const void *handle);
bool lap_release_resource(const void *handle);

/* These count other records' references. They accept NULL. */
lap_resource *lap_hold(lap_resource *resource);
void lap_let_go(lap_resource *resource);

/* Takes its memory off the books. Accepts NULL. */
void lap_write_off(lap_resource *resource);

#define LAP_UNKNOWN_BOUND(is_texture)                                                              \
    ((lap_bound){.key = 1 + (is_texture), .texture = (is_texture)})

/* The size may be WGPU_WHOLE_SIZE. A NULL buffer has bytes that are not known. */
static inline lap_bound lap_buffer_range(const lap_resource *buffer, uint64_t offset,
                                         uint64_t size) {
    if (!buffer)
        return LAP_UNKNOWN_BOUND(false);
    size = LAP_MIN(size, buffer->bytes - LAP_MIN(offset, buffer->bytes));
    return (lap_bound){size ? lap_hash_word(lap_hash_word(buffer->key, size), offset) : 0, size,
                       false};
}

#define LAP_HOOK_RESOURCE_ADD_REF(type)                                                            \
    void lap_on_##type##AddRef(WGPU##type object) {                                                \
        lap_retain_resource(object);                                                               \
        lap_real.type##AddRef(object);                                                             \
    }
#define LAP_HOOK_RESOURCE_REFERENCES(type)                                                         \
    LAP_HOOK_RESOURCE_ADD_REF(type)                                                                \
    void lap_on_##type##Release(WGPU##type object) {                                               \
        lap_release_resource(object);                                                              \
        lap_real.type##Release(object);                                                            \
    }
#define LAP_HOOK_ALIKE_REFERENCES(type)                                                            \
    LAP_HOOK_RESOURCE_ADD_REF(type)                                                                \
    void lap_on_##type##Release(WGPU##type object) {                                               \
        lap_lock_alike();                                                                          \
        lap_release_resource(object);                                                              \
        lap_unlock_alike();                                                                        \
        lap_real.type##Release(object);                                                            \
    }

#endif
