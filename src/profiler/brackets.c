#include "profiler/brackets.h"

#include "profiler/recorder.h"

#include <string.h>

enum {
    /* Before this, WebGPU is still clearing new resources within the submits. */
    FIRST_PROBED = 2,
    FIRST_PROBES = 4,
    MOST_SUSPICION = 16,
    /* Probes must not take the readbacks that passes need. */
    READBACKS_TO_SPARE = 64,
    BACKLOG_FRAMES = 8,
    /* What a bracket may exceed its passes by with no work to show for it. */
    OWN_NS = 5000,
    BARRIERS_NS = 30000,
    SOFTWARE_BARRIERS_NS = 2 * GPULAP_MILLISECOND
};

void lap_choose_probe(gpulap_profiler *profiler) {
    lap_probing *probing = &profiler->probing;
    uint64_t frame = probing->frames++;
    /* Then one frame in 32. Steps of the golden ratio lock on to no period in the work. */
    bool due = frame >= FIRST_PROBED &&
               (frame < FIRST_PROBED + FIRST_PROBES || (frame * 0x9E3779B97F4A7C15U) >> 59 == 0);
    bool has_room = profiler->options.max_readbacks >= READBACKS_TO_SPARE &&
                    profiler->ended_count < BACKLOG_FRAMES;
    probing->open = !profiler->driven && has_room && (due || probing->suspicion > 0);
}

static lap_batch *take_batch(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    bool wanted = profiler->current && !lap_completion_device_lost(profiler->completion);
    lap_batch *batch = wanted ? lap_batch_take(profiler) : NULL;
    if (batch && !(batch->readback = lap_take_readback(&profiler->pool))) {
        lap_batch_return(profiler, batch);
        batch = NULL;
    }
    if (batch)
        batch->detail = profiler->info.detail;
    lap_unlock(&profiler->mutex);
    return batch;
}

/* Returns false, with nothing encoded, when out of memory. */
static bool encode(gpulap_profiler *profiler, lap_batch *batch, void *before, void *after) {
    lap_recorder to = {.profiler = profiler, .batch = batch, .encoder = before};
    if (!lap_open_span(&to, GPULAP_KIND_SUBMIT, (lap_label){0}))
        return false;
    lap_stamp_begin(&to, NULL, GPULAP_SOURCE_ENCODER_STAMPS);
    to.encoder = after;
    lap_close_span(&to, NULL);
    lap_arrange_readback(&to);
    batch->finished = true;
    return true;
}

bool lap_make_bracket(gpulap_profiler *profiler, lap_bracket *bracket, size_t count,
                      const void *commands) {
    lap_backend *backend = profiler->backend;
    lap_batch *batch = bracket->batch = take_batch(profiler);
    if (!batch)
        return false;
    bracket->count = count + 2;
    bracket->commands =
        bracket->count <= LAP_USUAL_COMMANDS
            ? bracket->room
            : lap_allocate(&profiler->options.allocator, bracket->count * sizeof(void *));
    void *encoders[] = {backend->call->create(backend, LAP_ENCODER, 0),
                        backend->call->create(backend, LAP_ENCODER, 0)};
    bool made = bracket->commands && encoders[0] && encoders[1] &&
                encode(profiler, batch, encoders[0], encoders[1]);
    for (size_t side = 0; side < LAP_COUNT(encoders); side++) {
        if (made)
            bracket->commands[side * (count + 1)] =
                backend->call->finish(backend, encoders[side], NULL);
        if (encoders[side])
            backend->call->release(backend, LAP_ENCODER, encoders[side]);
    }
    if (made) {
        memcpy(bracket->commands + 1, commands, count * sizeof(void *));
        return true;
    }
    if (bracket->commands != bracket->room)
        lap_free(&profiler->options.allocator, bracket->commands);
    lap_lock(&profiler->mutex);
    lap_batch_return(profiler, batch);
    lap_unlock(&profiler->mutex);
    return false;
}

void lap_release_bracket(gpulap_profiler *profiler, lap_bracket *bracket) {
    lap_backend *backend = profiler->backend;
    backend->call->release(backend, LAP_COMMANDS, bracket->commands[0]);
    backend->call->release(backend, LAP_COMMANDS, bracket->commands[bracket->count - 1]);
    if (bracket->commands != bracket->room)
        lap_free(&profiler->options.allocator, bracket->commands);
}

/* No bracket lies between a span and its parent. */
static void remove_brackets(lap_frame *frame) {
    size_t kept = 0;
    for (size_t index = 0; index < frame->spans.count; index++) {
        gpulap_span span = frame->spans.items[index];
        if (!lap_is_bracket(&frame->view, &span)) {
            span.parent -= span.parent < 0 ? 0 : (int32_t)(index - kept);
            frame->spans.items[kept++] = span;
            continue;
        }
        for (size_t run = 0; run < frame->runs.count; run++)
            frame->runs.items[run].span -= frame->runs.items[run].span > kept;
    }
    frame->spans.count = kept;
}

static bool probe_finds_work(gpulap_profiler *profiler, lap_untimed_work work) {
    int64_t slack_ns = profiler->backend->software ? SOFTWARE_BARRIERS_NS : BARRIERS_NS;
    bool found = work.ns > LAP_MAX(slack_ns * work.submits, work.bracketed_ns / 10);
    int before = profiler->probing.suspicion;
    profiler->probing.suspicion =
        found ? LAP_MIN(before + 2, MOST_SUSPICION) : LAP_MAX(before - 1, 0);
    /* Once may be chance, or WebGPU clearing a new resource. */
    return found && before >= 2;
}

void lap_review_brackets(gpulap_profiler *profiler, lap_frame *frame, lap_bracket_use use) {
    if (use == LAP_NO_BRACKET || use == LAP_BRACKET_FOR_REFERENCE)
        return;
    lap_untimed_work work = lap_untimed_work_of(frame);
    bool keep = use == LAP_BRACKET_FOR_UNSEEN
                    ? work.ns == GPULAP_NO_TIME ||
                          work.ns > LAP_MAX(OWN_NS * (int64_t)work.submits, work.bracketed_ns / 32)
                    : work.ns != GPULAP_NO_TIME && probe_finds_work(profiler, work);
    if (!keep)
        remove_brackets(frame);
}
