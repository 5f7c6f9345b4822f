#include "profiler/profiler.h"

enum {
    IDLE_FRAMES = 8
};

void lap_encoders_init(lap_encoders *encoders) {
    for (size_t index = 0; index < LAP_MAX_ENCODERS; index++)
        lap_mutex_init(&encoders->entries[index].mutex);
}

void lap_encoders_free(lap_encoders *encoders) {
    for (size_t index = 0; index < LAP_MAX_ENCODERS; index++)
        lap_mutex_free(&encoders->entries[index].mutex);
}

lap_encoder_entry *lap_find_entry(gpulap_profiler *profiler, lap_object type, void *handle) {
    lap_encoders *encoders = &profiler->encoders;
    for (size_t index = 0, extent = handle ? encoders->extent : 0; index < extent; index++) {
        if (encoders->handles[index] != handle)
            continue;
        lap_encoder_entry *entry = &encoders->entries[index];
        lap_lock(&entry->mutex);
        if (encoders->handles[index] == handle && entry->batch &&
            entry->batch->finished == (type == LAP_COMMANDS)) {
            entry->used_in_frame = profiler->frames.frame_number;
            return entry;
        }
        lap_unlock(&entry->mutex);
    }
    return NULL;
}

static lap_batch *start_batch(gpulap_profiler *profiler) {
    lap_batch *batch = lap_batch_take(profiler);
    if (!batch)
        return NULL;
    batch->number = ++profiler->batches_numbered;
    lap_frames_begin_encoding(&profiler->frames, &batch->encoded);
    if (batch->encoded.unstamped == GPULAP_MEASURED && profiler->frames.current)
        batch->readback = lap_take_readback(&profiler->pool);
    if (batch->encoded.unstamped == GPULAP_MEASURED && !batch->readback)
        batch->encoded.unstamped = GPULAP_REASON_DROPPED;
    return batch;
}

lap_encoder_entry *lap_add_entry(gpulap_profiler *profiler, void *encoder) {
    lap_encoders *encoders = &profiler->encoders;
    lap_lock(&profiler->frames.mutex);
    size_t index = 0;
    while (index < LAP_MAX_ENCODERS && encoders->handles[index])
        index++;
    lap_batch *batch = encoder && index < LAP_MAX_ENCODERS ? start_batch(profiler) : NULL;
    if (batch) {
        profiler->backend->call->retain(profiler->backend, LAP_ENCODER, encoder);
        encoders->handles[index] = encoder;
        encoders->extent = LAP_MAX(encoders->extent, index + 1);
    } else {
        lap_frames_skip_spans(&profiler->frames, 1);
        profiler->lost_track = true;
    }
    lap_unlock(&profiler->frames.mutex);
    if (!batch)
        return NULL;
    lap_encoder_entry *entry = &encoders->entries[index];
    lap_lock(&entry->mutex);
    entry->batch = batch;
    entry->used_in_frame = profiler->frames.frame_number;
    return entry;
}

static _Atomic(void *) *handle_of(gpulap_profiler *profiler, const lap_encoder_entry *entry) {
    return &profiler->encoders.handles[entry - profiler->encoders.entries];
}

void lap_rekey_entry(gpulap_profiler *profiler, lap_encoder_entry *entry, void *commands) {
    lap_backend *backend = profiler->backend;
    backend->call->retain(backend, LAP_COMMANDS, commands);
    void *encoder = atomic_exchange(handle_of(profiler, entry), commands);
    entry->batch->finished = true;
    lap_unlock(&entry->mutex);
    backend->call->release(backend, LAP_ENCODER, encoder);
}

lap_batch *lap_remove_entry(gpulap_profiler *profiler, lap_encoder_entry *entry) {
    lap_batch *batch = entry->batch;
    entry->batch = NULL;
    void *handle = atomic_exchange(handle_of(profiler, entry), NULL);
    lap_unlock(&entry->mutex);
    profiler->backend->call->release(profiler->backend,
                                     batch->finished ? LAP_COMMANDS : LAP_ENCODER, handle);
    return batch;
}

/* A finished one might yet be submitted behind gpulap's back. It would then write to its readback
 * buffer, which is fatal if that is mapped for another's use. */
static void drop(gpulap_profiler *profiler, lap_encoder_entry *entry, bool abandoned) {
    lap_batch *batch = lap_remove_entry(profiler, entry);
    lap_lock(&profiler->frames.mutex);
    for (size_t index = 0; abandoned && index < batch->pages.count; index++)
        batch->pages.items[index].page->abandoned = true;
    if (abandoned)
        lap_leave_unread(profiler, batch);
    else if (batch->readback && batch->finished)
        lap_empty_readback(&profiler->pool, batch->readback);
    lap_batch_return(profiler, batch);
    /* A watched program's submits cannot go unseen. */
    profiler->frames.info.encoders_abandoned += abandoned && !profiler->frames.watched;
    lap_unlock(&profiler->frames.mutex);
    if (abandoned) {
        profiler->lost_track = true;
        lap_log_once(&profiler->frames, LAP_LOG_ABANDONED);
    }
}

void lap_discard_as(gpulap_profiler *profiler, lap_object type, void *handle) {
    lap_encoder_entry *entry = lap_find_entry(profiler, type, handle);
    if (entry)
        drop(profiler, entry, false);
}

void lap_discard(gpulap_profiler *profiler, void *encoder_or_commands) {
    lap_discard_as(profiler, LAP_ENCODER, encoder_or_commands);
    lap_discard_as(profiler, LAP_COMMANDS, encoder_or_commands);
}

typedef struct idle_entries {
    size_t count, pages;
    lap_encoder_entry *oldest;
    uint64_t oldest_frame;
} idle_entries;

/* Returns it locked if it has a batch that has been idle for so many frames. */
static bool lock_if_idle(gpulap_profiler *profiler, lap_encoder_entry *entry, uint64_t frames) {
    if (!*handle_of(profiler, entry) || !lap_try_lock(&entry->mutex))
        return false;
    if (entry->batch && profiler->frames.frame_number - entry->used_in_frame >= frames)
        return true;
    lap_unlock(&entry->mutex);
    return false;
}

static idle_entries find_idle(gpulap_profiler *profiler, uint64_t frames) {
    idle_entries idle = {0};
    for (size_t index = 0, extent = profiler->encoders.extent; index < extent; index++) {
        lap_encoder_entry *entry = &profiler->encoders.entries[index];
        if (!lock_if_idle(profiler, entry, frames))
            continue;
        if (idle.count++ == 0 || entry->used_in_frame < idle.oldest_frame) {
            idle.oldest = entry;
            idle.oldest_frame = entry->used_in_frame;
        }
        idle.pages += LAP_MAX(entry->batch->pages.count, 1);
        lap_unlock(&entry->mutex);
    }
    return idle;
}

/* An idle encoder may have been encoded ahead, so it stays until others need what it holds. */
static bool crowd_others_out(gpulap_profiler *profiler, idle_entries idle) {
    lap_lock(&profiler->frames.mutex);
    size_t pages = profiler->pool.set_limit * LAP_SET_PAGES;
    lap_unlock(&profiler->frames.mutex);
    return idle.pages > pages * 3 / 4 || idle.count > profiler->frames.options.max_readbacks / 2;
}

void lap_abandon_entries(gpulap_profiler *profiler, bool all) {
    uint64_t frames = all ? 0 : IDLE_FRAMES, open = profiler->frames.frame_number;
    if (!all && (profiler->encoders.swept_in_frame == open ||
                 atomic_exchange(&profiler->encoders.swept_in_frame, open) == open))
        return;
    for (;;) {
        idle_entries idle = find_idle(profiler, frames);
        if (!idle.oldest || !(all || crowd_others_out(profiler, idle)) ||
            !lock_if_idle(profiler, idle.oldest, frames))
            return;
        drop(profiler, idle.oldest, true);
    }
}
