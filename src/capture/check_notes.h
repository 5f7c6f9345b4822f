/* What a checking run notes of the program's objects. A note is never freed: the next object at the
 * same address takes it over. Any thread; a note is as safe to use as its WebGPU object. */
#ifndef LAP_CAPTURE_CHECK_NOTES_H
#define LAP_CAPTURE_CHECK_NOTES_H

#include "base/names.h"
#include "capture/functions.h"
#include "capture/resources.h"
#include "capture/table.h"
#include "outputs/steps.h"
#include "watch/wgsl_bindings.h"

/* What one stage of a pipeline may write. It lasts as long as the process. */
typedef struct lap_stage_writes {
    uint64_t id;
    char name[LAP_MAX_NAME_BYTES + 1];
    lap_edit_mask edits;
    bool unknown; /* It is not WGSL, and so may write whatever is bound. */
    size_t count;
    lap_wgsl_binding bindings[];
} lap_stage_writes;

/* Each is NULL if there is no such stage. */
typedef struct lap_pipeline_writes {
    const lap_stage_writes *stages[2];
} lap_pipeline_writes;

typedef struct lap_bound_range {
    uint32_t group, binding;
    uint64_t resource, offset, size; /* A texture has no size. */
} lap_bound_range;

typedef struct lap_note_on_object {
    lap_table_entry link;
    LAP_ARRAY(lap_gpu_step) steps; /* Of an encoder, a command buffer, a render pass or a bundle. */
    LAP_ARRAY(lap_bound_range) bound; /* In a pass. A render pass's attachments are in no group. */
    struct lap_note_on_object *encoder; /* Of a pass. */
    lap_pipeline_writes pipeline;       /* A pipeline's own, or that of the one set in a pass. */
    _Atomic(const void *) mapping;      /* Of a buffer: stands for the map that is under way. */
    WGPUQueryType query_type;
    char label[LAP_MAX_NAME_BYTES + 1]; /* Of a buffer. */
    /* The rest is a surface's. */
    WGPUDevice device;                     /* NULL unless its pictures can be copied. */
    WGPUTexture texture;                   /* The one to be presented, or NULL. */
    lap_gpu_step picture;                  /* The copy of that texture. */
    _Atomic WGPUMapAsyncStatus map_status; /* Of the copy; 0 until it is known. */
} lap_note_on_object;

/* An empty note for a new object. NULL for a NULL handle, or when out of memory. */
lap_note_on_object *lap_begin_note(const void *handle);
/* NULL if there is none. */
lap_note_on_object *lap_find_note(const void *handle);

/* These accept a NULL note. */
void lap_add_step(lap_note_on_object *note, lap_gpu_step step);
void lap_add_bound_range(lap_note_on_object *note, lap_bound_range range);

/* Says that memory ran out, so that the steps are no longer whole. */
void lap_lose_steps(void);

/* The number by which steps know a buffer, a texture or the texture of a view; 0 if it has none. */
uint64_t lap_number_of_resource(const lap_resource *resource);
static inline uint64_t lap_number_of_handle(const void *handle) {
    return lap_number_of_resource(lap_find_resource(handle));
}

#endif
