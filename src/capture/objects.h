/* What capture knows of each WebGPU object that the program holds. Any thread; finding one takes
 * no lock. An object's fields are as safe to use as the WebGPU object itself. */
#ifndef LAP_CAPTURE_OBJECTS_H
#define LAP_CAPTURE_OBJECTS_H

#include "capture/naming.h"
#include "watch/watcher.h"
#include "webgpu/dispatches.h"

#include <stdatomic.h>

typedef struct lap_facts {
    struct lap_device *device;
    lap_work_counts counts; /* Of passes, bundles, encoders and command buffers. */
    lap_guess name;         /* What a pass that uses it might be called. */
    union {
        struct {
            bool in_pass, in_copies, finished;
        } encoder;
        struct {
            WGPUCommandEncoder encoder; /* NULL once it has ended. */
            bool needs_name;
            lap_pass_clues clues;
            /* While its work is timed, this holds the device, and a reference to the slice of the
             * pass that is open. */
            gpulap_pass work;
        } pass;
        lap_shader_clues shader;
        uint64_t buffer_size;
        lap_ordinal ordinal; /* A pipeline's. */
    };
} lap_facts;

/* Where the program's calls on a compute pass must go. Its facts may be NULL. */
static inline WGPUComputePassEncoder lap_open_slice(const lap_facts *facts,
                                                    WGPUComputePassEncoder pass) {
    return facts && facts->pass.work.own.timed ? facts->pass.work.compute : pass;
}

/* With one reference, and zeroed but for the device. NULL for a NULL handle or device, or when out
 * of memory: the object then goes unwatched. */
lap_facts *lap_add_object(void *handle, struct lap_device *device);

/* NULL for one that is not watched. */
lap_facts *lap_find_object(const void *handle);

void lap_retain_object(const void *handle);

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
