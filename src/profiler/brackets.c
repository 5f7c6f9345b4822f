#include "profiler/brackets.h"

#include "profiler/recorder.h"

#include <string.h>

enum {
    /* Before this, WebGPU is still clearing new resources within the submits. */
    FIRST_PROBED = 2,
    FIRST_PROBES = 4,
    EARLY_FRAMES = 64,
    EARLY_SPACING = 8,
    LATER_SPACING = 32,
    SUSPECTED_FRAMES = 64,
    /* Probes must not take the readbacks that passes need. */
    READBACKS_TO_SPARE = 64,
    /* What a bracket may exceed its passes by with no work to show for it. */
    OWN_NS = 5000,
    BARRIERS_NS = 30000,
    SOFTWARE_BARRIERS_NS = 2 * GPULAP_MILLISECOND
};

void lap_choose_probe(gpulap_profiler *profiler) {
    lap_bracketing *bracketing = &profiler->bracketing;
    uint64_t frame = bracketing->frames++;
    uint64_t spacing = frame < FIRST_PROBED + FIRST_PROBES ? 1
                       : frame < EARLY_FRAMES              ? EARLY_SPACING
                                                           : LATER_SPACING;
    bool due = frame >= FIRST_PROBED && lap_is_one_in(spacing, frame);
    bracketing->probes = !profiler->driven &&
                         profiler->options.max_readbacks >= READBACKS_TO_SPARE &&
                         (due || bracketing->suspicion > 0);
}

static bool take_parts(gpulap_profiler *profiler, lap_bracket *bracket) {
    lap_lock(&profiler->mutex);
    bool wanted = profiler->current && !lap_completion_device_lost(profiler->completion);
    lap_batch *batch = wanted ? lap_batch_take(profiler) : NULL;
    bool taken = batch && (batch->readback = lap_take_readback(&profiler->pool));
    if (taken) {
        batch->detail = profiler->info.detail;
        *bracket = (lap_bracket){batch, profiler->bracketing.spare};
        profiler->bracketing.spare = (lap_commands){0};
    } else if (batch) {
        lap_batch_return(profiler, batch);
    }
    lap_unlock(&profiler->mutex);
    return taken;
}

/* The list of commands is kept for the next bracket, and the batch too unless it was submitted. */
static void return_parts(gpulap_profiler *profiler, lap_bracket *bracket, bool submitted) {
    lap_lock(&profiler->mutex);
    lap_free(&profiler->options.allocator, profiler->bracketing.spare.items);
    profiler->bracketing.spare = bracket->commands;
    if (!submitted)
        lap_batch_return(profiler, bracket->batch);
    lap_unlock(&profiler->mutex);
}

/* Unseen work may be an abandoned encoder's, whose stamps would then overwrite the first. */
static bool has_safe_slots(gpulap_profiler *profiler, const lap_batch *batch) {
    lap_lock(&profiler->mutex);
    bool safe = batch->pages.count == 0 || !batch->pages.items[0].page->abandoned;
    lap_unlock(&profiler->mutex);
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
    bool made = LAP_RESERVE(&profiler->options.allocator, bracket->commands, count + 2) &&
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

/* From the first timed pass to the last, among the spans of the bracket's submit, which follow it.
 * GPULAP_NO_TIME if one of them has no place. */
static int64_t timed_within(const lap_frame *frame, const gpulap_span *bracket) {
    const gpulap_span *end = frame->spans.items + frame->spans.count;
    lap_interval timed = {INT64_MAX, INT64_MIN};
    for (const gpulap_span *span = bracket + 1; span < end && span->submit == bracket->submit;
         span++) {
        if (!lap_counts_toward(&frame->view, span))
            continue;
        if (lap_is_placed(span))
            timed = (lap_interval){LAP_MIN(timed.begin, span->gpu_begin_ns),
                                   LAP_MAX(timed.end, span->gpu_begin_ns + span->gpu.high_ns)};
        else if (lap_leaves_hole(span, true))
            return GPULAP_NO_TIME;
    }
    return timed.begin < timed.end ? timed.end - timed.begin : 0;
}

/* What a frame's brackets hold before their first timed pass and after their last. */
typedef struct untimed_work {
    int64_t ns; /* Or GPULAP_NO_TIME. */
    int64_t bracketed_ns, submits;
} untimed_work;

static untimed_work untimed_work_of(const lap_frame *frame) {
    untimed_work work = {0};
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        if (!lap_is_bracket(&frame->view, span))
            continue;
        int64_t timed_ns = lap_is_placed(span) ? timed_within(frame, span) : GPULAP_NO_TIME;
        if (timed_ns == GPULAP_NO_TIME)
            return (untimed_work){.ns = GPULAP_NO_TIME};
        work.ns += LAP_MAX(span->gpu.high_ns - timed_ns, 0);
        work.bracketed_ns += span->gpu.high_ns;
        work.submits++;
    }
    return work;
}

static bool probe_finds_work(gpulap_profiler *profiler, untimed_work work) {
    lap_bracketing *bracketing = &profiler->bracketing;
    int64_t slack_ns = profiler->backend->software ? SOFTWARE_BARRIERS_NS : BARRIERS_NS;
    bool found = work.ns > LAP_MAX(slack_ns * work.submits, work.bracketed_ns / 10);
    int before = bracketing->suspicion;
    bracketing->suspicion = found ? SUSPECTED_FRAMES : LAP_MAX(before - 1, 0);
    /* Once may be chance, or WebGPU clearing a new resource. */
    bracketing->confirmed = found ? before > 0 : bracketing->confirmed && before > 1;
    return found && bracketing->confirmed;
}

static bool holds_gpu_work(const lap_frame *frame) {
    return frame->view.detail != GPULAP_DETAIL_FENCE && frame->spans.count > 0 &&
           frame->spans.items[0].kind != GPULAP_KIND_CPU;
}

void lap_review_brackets(gpulap_profiler *profiler, lap_frame *frame, lap_bracket_use use) {
    if (use == LAP_NO_BRACKET && profiler->bracketing.confirmed && holds_gpu_work(frame))
        frame->view.reason = GPULAP_REASON_UNTIMED_WORK;
    if (use == LAP_NO_BRACKET || use == LAP_BRACKET_FOR_REFERENCE)
        return;
    untimed_work work = untimed_work_of(frame);
    bool keep = use == LAP_BRACKET_FOR_UNSEEN
                    ? work.ns == GPULAP_NO_TIME ||
                          work.ns > LAP_MAX(OWN_NS * work.submits, work.bracketed_ns / 32)
                    : work.ns != GPULAP_NO_TIME && probe_finds_work(profiler, work);
    if (keep)
        frame->untimed_ns = LAP_MAX(work.ns, 0);
    else
        remove_brackets(frame);
}
