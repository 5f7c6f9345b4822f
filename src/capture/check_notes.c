#include "capture/check_notes.h"

#include "channel/session.h"

static const gpulap_allocator heap;
static lap_table notes;

void lap_lose_steps(void) {
    static _Atomic bool lost;
    if (!atomic_exchange(&lost, true))
        lap_note_loss("its outputs could not be followed: out of memory");
}

lap_note_on_object *lap_find_note(const void *handle) {
    return lap_table_find(&notes, handle);
}

lap_note_on_object *lap_begin_note(const void *handle) {
    if (!handle)
        return NULL;
    lap_lock_alike();
    lap_note_on_object *note = lap_find_note(handle);
    if (!note && !(note = lap_table_add(&notes, handle, sizeof *note)))
        lap_lose_steps();
    if (note) {
        note->steps.count = note->bound.count = 0;
        note->encoder = NULL;
        note->pipeline = (lap_pipeline_writes){0};
        note->mapping = NULL;
        note->texture = NULL;
        *note->label = '\0';
    }
    lap_unlock_alike();
    return note;
}

void lap_add_step(lap_note_on_object *note, lap_gpu_step step) {
    if (!note || (!step.resource && step.kind != LAP_STEP_WORK))
        return;
    lap_gpu_step *added = LAP_PUSH(&heap, note->steps);
    if (added)
        *added = step;
    else
        lap_lose_steps();
}

void lap_add_bound_range(lap_note_on_object *note, lap_bound_range range) {
    if (!note || !range.resource)
        return;
    lap_bound_range *added = LAP_PUSH(&heap, note->bound);
    if (added)
        *added = range;
    else
        lap_lose_steps();
}

/* Of these three kinds, only a view has a part, which is its texture. */
uint64_t lap_number_of_resource(const lap_resource *resource) {
    if (resource && resource->part_count > 0)
        resource = resource->parts[0].held;
    return resource ? resource->key : 0;
}
