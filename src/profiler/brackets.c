#include "profiler/brackets.h"

#include "profiler/recorder.h"

#include <string.h>

static bool take_parts(gpulap_profiler *profiler, lap_bracket *bracket) {
    lap_lock(&profiler->frames.mutex);
    bool wanted = profiler->frames.current && !lap_completion_device_lost(profiler->completion);
    lap_batch *batch = wanted ? lap_batch_take(profiler) : NULL;
    bool taken = batch && (batch->readback = lap_take_readback(&profiler->pool));
    if (taken) {
        batch->encoded.detail = profiler->frames.info.detail;
        *bracket = (lap_bracket){batch, profiler->spare_commands};
        profiler->spare_commands = (lap_commands){0};
    } else if (batch) {
        lap_batch_return(profiler, batch);
    }
    lap_unlock(&profiler->frames.mutex);
    return taken;
}

/* The list of commands is kept for the next bracket, and the batch too unless it was submitted. */
static void return_parts(gpulap_profiler *profiler, lap_bracket *bracket, bool submitted) {
    lap_lock(&profiler->frames.mutex);
    lap_free(&profiler->frames.options.allocator, profiler->spare_commands.items);
    profiler->spare_commands = bracket->commands;
    if (!submitted)
        lap_batch_return(profiler, bracket->batch);
    lap_unlock(&profiler->frames.mutex);
}

/* Unseen work may be an abandoned encoder's, whose stamps would then overwrite the first. */
static bool has_safe_slots(gpulap_profiler *profiler, const lap_batch *batch) {
    lap_lock(&profiler->frames.mutex);
    bool safe = batch->pages.count == 0 || !batch->pages.items[0].page->abandoned;
    lap_unlock(&profiler->frames.mutex);
    return safe;
}

/* If it returns false, the encoders must not be submitted. */
static bool encode(gpulap_profiler *profiler, lap_batch *batch, void *before, void *after,
                   bool holds_unseen) {
    lap_recorder to = {.profiler = profiler, .batch = batch, .encoder = before};
    if (!lap_open_span(&to, GPULAP_KIND_SUBMIT, (lap_label){0}))
        return false;
    lap_stamp_begin(&to, NULL, GPULAP_SOURCE_ENCODER_STAMPS);
    if (holds_unseen && !has_safe_slots(profiler, batch))
        return false;
    to.encoder = after;
    lap_close_span(&to, NULL);
    lap_arrange_readback(&to);
    batch->finished = true;
    return true;
}

bool lap_make_bracket(gpulap_profiler *profiler, lap_bracket *bracket, size_t count,
                      const void *commands, bool holds_unseen) {
    lap_backend *backend = profiler->backend;
    if (!take_parts(profiler, bracket))
        return false;
    void *encoders[] = {backend->call->create(backend, LAP_ENCODER, 0),
                        backend->call->create(backend, LAP_ENCODER, 0)};
    bool made = LAP_RESERVE(&profiler->frames.options.allocator, bracket->commands, count + 2) &&
                encoders[0] && encoders[1] &&
                encode(profiler, bracket->batch, encoders[0], encoders[1], holds_unseen);
    for (size_t side = 0; side < LAP_COUNT(encoders); side++) {
        if (made)
            bracket->commands.items[side * (count + 1)] =
                backend->call->finish(backend, encoders[side], NULL);
        if (encoders[side])
            backend->call->release(backend, LAP_ENCODER, encoders[side]);
    }
    if (!made) {
        return_parts(profiler, bracket, false);
        return false;
    }
    memcpy(bracket->commands.items + 1, commands, count * sizeof(void *));
    bracket->commands.count = count + 2;
    return true;
}

void lap_release_bracket(gpulap_profiler *profiler, lap_bracket *bracket) {
    lap_backend *backend = profiler->backend;
    const lap_commands *commands = &bracket->commands;
    backend->call->release(backend, LAP_COMMANDS, commands->items[0]);
    backend->call->release(backend, LAP_COMMANDS, commands->items[commands->count - 1]);
    return_parts(profiler, bracket, true);
}
