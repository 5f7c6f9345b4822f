#include "profiler/recorder.h"

gpulap_span *lap_open_span(const lap_recorder *to, gpulap_kind kind, lap_label label) {
    const gpulap_allocator *allocator = &to->profiler->frames.options.allocator;
    lap_batch *batch = to->batch;
    size_t count = batch->encoded.spans.count;
    if (batch->unrecorded_depth || batch->depth == LAP_MAX_DEPTH || count == LAP_MAX_FRAME_SPANS ||
        !LAP_RESERVE(allocator, batch->encoded.spans, count + 1) ||
        !LAP_RESERVE(allocator, batch->positions, count + 1)) {
        batch->encoded.unrecorded++;
        return NULL;
    }
    if (!label.text || label.length == 0 || !label.text[0])
        label = (lap_label){gpulap_kind_name(kind), SIZE_MAX};
    batch->positions.items[batch->positions.count++] = (lap_positions){LAP_NO_SLOT, LAP_NO_SLOT};
    batch->encoded.spans.items[batch->encoded.spans.count++] = (gpulap_span){
        .name = lap_frames_name(&to->profiler->frames, label),
        .kind = kind,
        .parent = batch->open,
        .thread = lap_thread_number(),
        .reason = kind == GPULAP_KIND_GROUP ? GPULAP_REASON_NO_WORK : GPULAP_REASON_UNFINISHED,
        .gpu = LAP_NO_TIME,
        .cpu_begin_ns = lap_frames_elapsed(&to->profiler->frames),
        .cpu_ns = GPULAP_NO_TIME,
    };
    batch->open = (int32_t)count;
    batch->depth++;
    return lap_innermost(batch);
}

void lap_pop_span(lap_batch *batch) {
    batch->open = lap_innermost(batch)->parent;
    batch->depth--;
}

/* Writes a stamp in the pass, or else in the encoder, for the innermost span. */
static uint32_t write_stamp(const lap_recorder *to, void *pass) {
    gpulap_span *span = lap_innermost(to->batch);
    uint32_t position = lap_batch_take_slots(to->profiler, to->batch, 1);
    if (position == LAP_NO_SLOT) {
        lap_leave_untimed(span, GPULAP_REASON_NO_SLOTS);
        return position;
    }
    lap_object target = span->kind == GPULAP_KIND_DISPATCHES ? LAP_COMPUTE_PASS
                        : span->kind == GPULAP_KIND_DRAWS    ? LAP_RENDER_PASS
                                                             : LAP_ENCODER;
    lap_backend *backend = to->profiler->backend;
    backend->call->stamp(backend, target, pass ? pass : to->encoder,
                         lap_batch_page(to->batch, position)->set,
                         lap_batch_slot(to->batch, position));
    return position;
}

bool lap_may_stamp(const lap_recorder *to, bool device_can, gpulap_reason otherwise) {
    gpulap_span *span = lap_innermost(to->batch);
    if (to->batch->encoded.detail == GPULAP_DETAIL_FRAME && span->kind != GPULAP_KIND_ENCODER)
        span->reason = GPULAP_REASON_DETAIL;
    else if (to->batch->encoded.unstamped != GPULAP_MEASURED)
        span->reason = to->batch->encoded.unstamped;
    else if (span->kind != GPULAP_KIND_COPY && lap_is_inner_pass(&to->batch->encoded.thinning))
        span->reason = GPULAP_REASON_REFERENCE;
    else if (!device_can)
        span->reason = otherwise;
    else
        return true;
    return false;
}

void lap_stamp_begin(const lap_recorder *to, void *pass, gpulap_source source) {
    lap_batch *batch = to->batch;
    lap_innermost(batch)->source = source;
    bool chained = source == GPULAP_SOURCE_LAP && batch->lap_end != LAP_NO_SLOT;
    batch->positions.items[batch->open].begin = chained ? batch->lap_end : write_stamp(to, pass);
}

void lap_close_span(const lap_recorder *to, void *pass) {
    lap_batch *batch = to->batch;
    gpulap_span *span = lap_innermost(batch);
    lap_positions *positions = &batch->positions.items[batch->open];
    if (span->source != GPULAP_SOURCE_NONE && positions->end == LAP_NO_SLOT) {
        bool lap = span->source == GPULAP_SOURCE_LAP;
        positions->end = write_stamp(to, pass);
        if (lap)
            batch->lap_end = positions->end;
    }
    span->cpu_ns = lap_frames_elapsed(&to->profiler->frames) - span->cpu_begin_ns;
    lap_pop_span(batch);
}

void lap_abandon_span(const lap_recorder *to) {
    lap_leave_untimed(lap_innermost(to->batch), GPULAP_REASON_UNCLOSED);
    lap_log_once(&to->profiler->frames, LAP_LOG_UNBALANCED);
    lap_pop_span(to->batch);
}

void lap_leave_pass(const lap_recorder *to, bool just_now) {
    lap_batch *batch = to->batch;
    batch->in_unrecorded_pass = false;
    if (batch->pass < 0)
        return;
    while (batch->open > batch->pass)
        lap_abandon_span(to);
    batch->unrecorded_depth = 0;
    batch->pass = -1;
    if (just_now) {
        lap_close_span(to, NULL);
        return;
    }
    if (lap_innermost(batch)->source == GPULAP_SOURCE_ENCODER_STAMPS)
        lap_leave_untimed(lap_innermost(batch), GPULAP_REASON_OWN_STAMPS);
    lap_pop_span(batch);
}

void lap_leave_copy(const lap_recorder *to) {
    const gpulap_span *span = lap_innermost(to->batch);
    if (span && span->kind == GPULAP_KIND_COPY && !to->batch->unrecorded_depth) {
        to->batch->lap_end = LAP_NO_SLOT;
        lap_abandon_span(to);
    }
}

bool lap_start_recorder(lap_recorder *to, gpulap_profiler *profiler, void *encoder, bool add) {
    lap_encoder_entry *entry = lap_find_entry(profiler, LAP_ENCODER, encoder);
    bool adding = !entry && add;
    if (adding)
        entry = lap_add_entry(profiler, encoder);
    if (!entry)
        return false;
    *to = (lap_recorder){profiler, entry, entry->batch, encoder};
    if (adding && to->batch->encoded.detail == GPULAP_DETAIL_FRAME && !lap_is_unsampled(to) &&
        lap_open_span(to, GPULAP_KIND_ENCODER, (lap_label){0}) &&
        lap_may_stamp(to, true, GPULAP_MEASURED))
        lap_stamp_begin(to, NULL, GPULAP_SOURCE_ENCODER_STAMPS);
    return true;
}

lap_pass_stamps lap_take_pass_stamps(const lap_recorder *to, uint32_t begin, lap_positions *at) {
    lap_batch *batch = to->batch;
    bool chained = begin != LAP_NO_SLOT;
    uint32_t first = lap_batch_take_slots(to->profiler, batch, chained ? 1 : 2);
    if (first == LAP_NO_SLOT)
        return (lap_pass_stamps){0};
    *at = (lap_positions){chained ? begin : first, chained ? first : first + 1};
    return (lap_pass_stamps){lap_batch_page(batch, first)->set,
                             chained ? LAP_NO_SLOT : lap_batch_slot(batch, at->begin),
                             lap_batch_slot(batch, at->end)};
}

void lap_arrange_readback(const lap_recorder *to) {
    gpulap_profiler *profiler = to->profiler;
    lap_batch *batch = to->batch;
    uint32_t extent = lap_batch_extent(batch);
    if (!batch->readback)
        return;
    lap_lock(&profiler->frames.mutex);
    batch->late = profiler->frames.info.late_resolve;
    if (extent == 0 || !lap_size_readback(&profiler->pool, batch->readback, extent)) {
        lap_return_readback(&profiler->pool, batch->readback);
        batch->readback = NULL;
    }
    lap_unlock(&profiler->frames.mutex);
    if (batch->readback && !batch->late)
        lap_batch_resolve(profiler->backend, batch, to->encoder);
}
