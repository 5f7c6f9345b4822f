#include "frames/submits.h"

/* Why the device can take no stamps, or GPULAP_MEASURED. */
static gpulap_reason why_unstamped(const lap_frames *frames) {
    const gpulap_info *info = &frames->info;
    if (info->detail == GPULAP_DETAIL_FENCE)
        return info->fallback == GPULAP_MEASURED ? GPULAP_REASON_DETAIL : info->fallback;
    return *frames->device.lost ? GPULAP_REASON_DEVICE_LOST : GPULAP_MEASURED;
}

void lap_frames_begin_encoding(lap_frames *frames, lap_encoded *encoded) {
    const gpulap_info *info = &frames->info;
    encoded->detail = frames->in_control_frame ? GPULAP_DETAIL_SPANS : info->detail;
    encoded->thinning = (lap_thinning){0};
    encoded->unstamped = frames->timed ? why_unstamped(frames) : GPULAP_REASON_NOT_SAMPLED;
    if (encoded->unstamped != GPULAP_MEASURED)
        return;
    encoded->thinning = lap_choose_thinning(frames);
    if (encoded->thinning.on && frames->device.encoder_stamps)
        encoded->unstamped = GPULAP_REASON_REFERENCE;
}

void lap_frames_begin_lasting_encoding(lap_frames *frames, lap_encoded *encoded) {
    bool over = !frames->timed && frames->sampler.turn == LAP_TURN_OVER;
    encoded->detail = frames->info.detail;
    encoded->thinning = (lap_thinning){.frame = frames->frame_number};
    encoded->unstamped = over ? GPULAP_REASON_NOT_SAMPLED : why_unstamped(frames);
}

void lap_frames_count_stamps(lap_frames *frames, uint32_t stamps, uint32_t reused_passes) {
    frames->load.stamps += stamps;
    frames->load.reused_passes += reused_passes;
}

void lap_frames_begin_submit(lap_frames *frames) {
    frames->submitted = true;
    if (frames->current)
        frames->current->submits++;
}

void lap_frames_withhold(lap_frames *frames, gpulap_reason reason) {
    if (frames->current)
        frames->current->frame.view.reason = reason;
}

/* Makes room for so many spans at the end of the open frame. */
static lap_pending await_spans(lap_frames *frames, size_t count, lap_interval submitted) {
    lap_unfinished_frame *open = frames->current;
    if (!open)
        return (lap_pending){0};
    lap_spans *spans = &open->frame.spans;
    if (spans->count + count > LAP_MAX_FRAME_SPANS ||
        !LAP_RESERVE(&frames->options.allocator, *spans, spans->count + count)) {
        lap_frames_skip_spans(frames, count);
        return (lap_pending){0};
    }
    open->unanswered++;
    frames->timing.unanswered++;
    frames->timing.latest_ns = LAP_MAX(frames->timing.latest_ns, submitted.end);
    spans->count += count;
    return (lap_pending){open, spans->count - count, count, submitted};
}

lap_pending lap_frames_submit_fence(lap_frames *frames, const char *name, lap_interval submitted) {
    lap_pending pending = await_spans(frames, 1, submitted);
    if (!pending.frame)
        return pending;
    uint32_t submit = pending.frame->submits;
    pending.frame->frame.spans.items[pending.first_span] = (gpulap_span){
        .name = name ? name : lap_intern(&frames->names, lap_name_submit(submit).text, SIZE_MAX),
        .kind = GPULAP_KIND_SUBMIT,
        .parent = -1,
        .thread = lap_thread_number(),
        .submit = submit,
        .source = GPULAP_SOURCE_FENCE,
        .reason = GPULAP_REASON_UNFINISHED,
        .gpu = LAP_NO_TIME,
        .cpu_begin_ns = submitted.begin - frames->epoch_ns,
        .cpu_ns = submitted.end - submitted.begin,
    };
    return pending;
}

static void copy_spans(const lap_encoded *encoded, lap_pending to, int32_t root,
                       const gpulap_allocator *allocator) {
    for (size_t index = 0; index < encoded->spans.count; index++) {
        gpulap_span *span = &to.frame->frame.spans.items[to.first_span + index];
        *span = encoded->spans.items[index];
        span->parent = span->parent < 0 ? root : span->parent + (int32_t)to.first_span;
        span->submit = to.frame->submits;
        if (span->workload)
            lap_give_workload(span, &to.frame->frame.workloads,
                              &encoded->workloads.items[span->workload - 1], allocator);
        /* An unrecorded pass may have been in any group. */
        if (encoded->unrecorded && span->reason == GPULAP_REASON_NO_WORK)
            span->reason = GPULAP_REASON_INCOMPLETE;
    }
}

/* Without room for them, the graphs' figures miss these runs, and the spans stand. */
static void take_runs(lap_graph_runs *runs, lap_pending pending,
                      const gpulap_allocator *allocator) {
    lap_graph_runs *to = &pending.frame->frame.runs;
    if (!LAP_RESERVE(allocator, *to, to->count + runs->count))
        return;
    for (size_t index = 0; index < runs->count; index++) {
        to->items[to->count] = runs->items[index];
        to->items[to->count++].span += (uint32_t)pending.first_span;
    }
    runs->count = 0;
}

static void note_how_encoded(lap_frames *frames, const lap_encoded *encoded) {
    lap_unfinished_frame *open = frames->current;
    open->spoiled |= encoded->unstamped == GPULAP_REASON_NOT_SAMPLED;
    open->resolved_early |= encoded->resolves_early;
    open->frame.inner_readbacks += encoded->inner_readback;
    open->has_dispatch_spans |= encoded->has_dispatch_spans;
    open->has_control_work |= encoded->detail == GPULAP_DETAIL_SPANS &&
                              open->frame.view.detail == GPULAP_DETAIL_DISPATCHES;
    open->brackets = LAP_MAX(open->brackets, encoded->bracket);
    if (encoded->bracket != LAP_NO_BRACKET || frames->fenced)
        return;
    open->has_thinned_work |= encoded->thinning.on;
    open->has_stamped_work |= !encoded->thinning.on;
    if (encoded->unstamped != GPULAP_REASON_NOT_SAMPLED)
        lap_note_source_frame(&frames->references, encoded->thinning.frame);
}

lap_pending lap_frames_submit(lap_frames *frames, lap_encoded *encoded, int32_t root,
                              lap_interval submitted) {
    frames->load.passes += encoded->passes;
    frames->load.encoders++;
    frames->has_passes |= encoded->thinning.passes > 0;
    if (frames->current)
        note_how_encoded(frames, encoded);
    if (encoded->unrecorded)
        lap_frames_skip_spans(frames, encoded->unrecorded);
    if (encoded->unstamped == GPULAP_REASON_DROPPED)
        lap_log_once(frames, LAP_LOG_BEHIND);
    lap_pending pending = await_spans(frames, encoded->spans.count, submitted);
    if (pending.frame) {
        copy_spans(encoded, pending, root, &frames->options.allocator);
        take_runs(&encoded->runs, pending, &frames->options.allocator);
    }
    return pending;
}

void lap_frames_submit_unsampled(lap_frames *frames, lap_load load) {
    frames->load.passes += load.passes;
    frames->load.encoders += load.encoders;
    frames->has_passes |= load.passes > 0;
    frames->submitted = true;
    if (frames->current)
        frames->current->spoiled = true;
}
