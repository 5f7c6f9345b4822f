/* What capture knows of each WebGPU object that the program holds, but for those of resources.h.
 * Any thread; finding one takes no lock. An object's fields are as safe to use as the WebGPU object
 * itself. */
#ifndef LAP_CAPTURE_OBJECTS_H
#define LAP_CAPTURE_OBJECTS_H

#include "capture/tally.h"
#include "frames/adoption.h"
#include "watch/guess.h"
#include "watch/watcher.h"
#include "webgpu/calls.h"
#include "webgpu/dispatches.h"

#include <stdatomic.h>

typedef struct lap_shader {
    const lap_entry *entry;      /* Or NULL. */
    const struct lap_edit *edit; /* What was swapped in for the program's code, or NULL. */
    char *wgsl;                  /* A copy of its own, since the catalog may keep none; or NULL. */
} lap_shader;

typedef struct lap_surface {
    WGPUTextureFormat format;
    uint32_t width, height;
} lap_surface;

typedef struct lap_facts {
    struct lap_device *device;
    lap_work_counts counts; /* Of passes, bundles, encoders and command buffers. */
    lap_guess name;         /* What a pass that uses it might be called. */
    union {
        struct {
            bool in_pass, in_copies, finished;
            bool asked, recorded; /* Whether its passes get spans, once that has been asked. */
        } encoder;
        struct {
            WGPUCommandEncoder encoder; /* NULL once it has ended. */
            lap_tally *tally;           /* NULL unless its work is counted. A bundle has one too. */
            lap_audience audience;      /* For the tally, if the program times itself. */
            bool needs_name;
            lap_pass_clues clues;
            /* While its work is timed, this holds the device, and a reference to the slice of the
             * pass that is open. */
            gpulap_pass work;
        } pass;
        struct {
            lap_pipeline pipeline;
            lap_ordinal ordinal;
        };
        lap_shader shader;
        lap_surface surface;
    };
} lap_facts;

/* Where the program's calls on a compute pass must go. Its facts may be NULL. */
static inline WGPUComputePassEncoder lap_open_slice(const lap_facts *facts,
                                                    WGPUComputePassEncoder pass) {
    return facts && facts->pass.work.own.timed ? facts->pass.work.compute : pass;
}

/* A surface is never forgotten, since the references taken before it is configured are not known.
 * So it goes by an odd address, which no later object can have. */
static inline void *lap_surface_key(WGPUSurface surface) {
    return surface ? (char *)surface + 1 : NULL;
}

/* With one reference, and zeroed but for the device. NULL for a NULL handle or device, or when out
 * of memory: the object then goes unwatched. */
lap_facts *lap_add_object(void *handle, struct lap_device *device);

/* NULL for one that is not watched. */
lap_facts *lap_find_object(const void *handle);

/* NULL for one that is not watched. */
lap_facts *lap_retain_object(const void *handle);

/* Call before WebGPU's own release, which frees the address for reuse. If that was the last
 * reference, returns true and, unless `last` is NULL, copies the facts there. */
bool lap_release_object(const void *handle, lap_facts *last);

/* Defines the hooks of a type that needs only its references counted. */
#define LAP_HOOK_ADD_REF(type)                                                                     \
    void lap_on_##type##AddRef(WGPU##type object) {                                                \
        lap_retain_object(object);                                                                 \
        lap_real.type##AddRef(object);                                                             \
    }
#define LAP_HOOK_REFERENCES(type)                                                                  \
    LAP_HOOK_ADD_REF(type)                                                                         \
    void lap_on_##type##Release(WGPU##type object) {                                               \
        lap_release_object(object, NULL);                                                          \
        lap_real.type##Release(object);                                                            \
    }

#endif
