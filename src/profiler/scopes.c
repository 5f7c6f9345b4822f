/* Records an encoder's scopes, and decides which stamps each gets. A span that waits for stamps
 * has a source; one that has none has its final reason, unless it is a group. */
#include "profiler/profiler.h"

typedef struct recorder {
    gpulap_profiler *profiler;
    lap_entry *entry;
    lap_batch *batch;
    void *encoder;
} recorder;

static bool is_pass(gpulap_kind kind) {
    return kind == GPULAP_KIND_COMPUTE || kind == GPULAP_KIND_RENDER;
}

static bool is_inside_pass(gpulap_kind kind) {
    return kind == GPULAP_KIND_DISPATCHES || kind == GPULAP_KIND_DRAWS;
}

static gpulap_span *innermost(const lap_batch *batch) {
    return batch->open < 0 ? NULL : &batch->spans.items[batch->open];
}

/* Such a batch holds no spans. It is there to count passes, and to spoil a frame that it joins. */
static bool is_unsampled(const recorder *to) {
    return to->batch->unstamped == GPULAP_REASON_NOT_SAMPLED;
}

static gpulap_span *open_span(const recorder *to, gpulap_kind kind, lap_label label) {
    const gpulap_allocator *allocator = &to->profiler->options.allocator;
    lap_batch *batch = to->batch;
    size_t count = batch->spans.count;
    if (batch->unrecorded_depth || batch->depth == LAP_MAX_DEPTH || count == LAP_MAX_FRAME_SPANS ||
        !LAP_RESERVE(allocator, batch->spans, count + 1) ||
        !LAP_RESERVE(allocator, batch->positions, count + 1)) {
        batch->unrecorded++;
        return NULL;
    }
    if (!label.text || label.length == 0 || !label.text[0])
        label = (lap_label){gpulap_kind_name(kind), SIZE_MAX};
    batch->positions.items[batch->positions.count++] = (lap_positions){LAP_NO_SLOT, LAP_NO_SLOT};
    batch->spans.items[batch->spans.count++] = (gpulap_span){
        .name = lap_name(to->profiler, label),
        .kind = kind,
        .parent = batch->open,
        .thread = lap_thread_number(),
        .reason = kind == GPULAP_KIND_GROUP ? GPULAP_REASON_NO_WORK : GPULAP_REASON_UNFINISHED,
        .gpu = LAP_NO_TIME,
        .cpu_begin_ns = lap_elapsed(to->profiler),
        .cpu_ns = GPULAP_NO_TIME,
    };
    batch->open = (int32_t)count;
    batch->depth++;
    return innermost(batch);
}

static void pop_span(lap_batch *batch) {
    batch->open = innermost(batch)->parent;
    batch->depth--;
}

/* Writes a stamp in the pass, or else in the encoder, for the innermost span. */
static uint32_t write_stamp(const recorder *to, void *pass) {
    gpulap_span *span = innermost(to->batch);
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

/* Returns whether the innermost span may have stamps. If not, it gets the reason. */
static bool may_stamp(const recorder *to, bool device_can, gpulap_reason otherwise) {
    gpulap_span *span = innermost(to->batch);
    if (to->batch->detail == GPULAP_DETAIL_FRAME && span->kind != GPULAP_KIND_ENCODER)
        span->reason = GPULAP_REASON_DETAIL;
    else if (to->batch->unstamped != GPULAP_MEASURED)
        span->reason = to->batch->unstamped;
    else if (!device_can)
        span->reason = otherwise;
    else
        return true;
    return false;
}

/* For a span whose stamps are commands of their own, not a pass's timestamp writes. */
static void stamp_begin(const recorder *to, void *pass, gpulap_source source) {
    lap_batch *batch = to->batch;
    innermost(batch)->source = source;
    bool chained = source == GPULAP_SOURCE_LAP && batch->lap_end != LAP_NO_SLOT;
    batch->positions.items[batch->open].begin = chained ? batch->lap_end : write_stamp(to, pass);
}

static void close_span(const recorder *to, void *pass) {
    lap_batch *batch = to->batch;
    gpulap_span *span = innermost(batch);
    lap_positions *positions = &batch->positions.items[batch->open];
    if (span->source != GPULAP_SOURCE_NONE && positions->end == LAP_NO_SLOT) {
        bool lap = span->source == GPULAP_SOURCE_LAP;
        positions->end = write_stamp(to, pass);
        if (lap)
            batch->lap_end = positions->end;
    }
    span->cpu_ns = lap_elapsed(to->profiler) - span->cpu_begin_ns;
    pop_span(batch);
}

static void abandon_span(const recorder *to) {
    lap_leave_untimed(innermost(to->batch), GPULAP_REASON_UNCLOSED);
    lap_log_once(to->profiler, LAP_LOG_UNBALANCED);
    pop_span(to->batch);
}

/* Any call on the encoder shows that its pass has ended, though not when, unless `just_now`. */
static void leave_pass(const recorder *to, bool just_now) {
    to->batch->in_unrecorded_pass = false;
    gpulap_span *span;
    while ((span = innermost(to->batch)) && is_inside_pass(span->kind)) {
        to->batch->unrecorded_depth = 0;
        abandon_span(to);
    }
    if (!span || !is_pass(span->kind))
        return;
    to->batch->unrecorded_depth = 0;
    if (just_now) {
        close_span(to, NULL);
        return;
    }
    if (span->source == GPULAP_SOURCE_ENCODER_STAMPS)
        lap_leave_untimed(span, GPULAP_REASON_OWN_STAMPS);
    pop_span(to->batch);
}

/* A copy holds no scopes: their time would count twice. */
static void leave_copy(const recorder *to) {
    const gpulap_span *span = innermost(to->batch);
    if (span && span->kind == GPULAP_KIND_COPY && !to->batch->unrecorded_depth) {
        to->batch->lap_end = LAP_NO_SLOT;
        abandon_span(to);
    }
}

/* On success the caller must call stop. */
static bool start(recorder *to, gpulap_profiler *profiler, void *encoder, bool add) {
    lap_entry *entry = lap_find_entry(profiler, encoder);
    bool adding = !entry && add;
    if (adding)
        entry = lap_add_entry(profiler, encoder);
    if (!entry)
        return false;
    *to = (recorder){profiler, entry, entry->batch, encoder};
    if (adding && to->batch->detail == GPULAP_DETAIL_FRAME && !is_unsampled(to) &&
        open_span(to, GPULAP_KIND_ENCODER, (lap_label){0}) && may_stamp(to, true, GPULAP_MEASURED))
        stamp_begin(to, NULL, GPULAP_SOURCE_ENCODER_STAMPS);
    return true;
}

static void stop(const recorder *to) {
    lap_unlock(&to->entry->mutex);
}

static lap_pass_stamps stamp_pass(const recorder *to) {
    lap_batch *batch = to->batch;
    bool laps = batch->detail == GPULAP_DETAIL_LAPS;
    bool chained = laps && batch->lap_end != LAP_NO_SLOT;
    uint32_t first = lap_batch_take_slots(to->profiler, batch, chained ? 1 : 2);
    if (first == LAP_NO_SLOT) {
        innermost(batch)->reason = GPULAP_REASON_NO_SLOTS;
        batch->lap_end = LAP_NO_SLOT;
        return (lap_pass_stamps){0};
    }
    lap_positions at = {chained ? batch->lap_end : first, chained ? first : first + 1};
    innermost(batch)->source = laps ? GPULAP_SOURCE_LAP : GPULAP_SOURCE_PASS_STAMPS;
    batch->positions.items[batch->open] = at;
    batch->lap_end = at.end;
    return (lap_pass_stamps){lap_batch_page(batch, first)->set,
                             chained ? LAP_NO_SLOT : lap_batch_slot(batch, at.begin),
                             lap_batch_slot(batch, at.end)};
}

lap_pass_stamps lap_begin_pass(gpulap_profiler *profiler, void *encoder, gpulap_kind kind,
                               lap_label label, bool has_own_stamps) {
    lap_pass_stamps stamps = {0};
    recorder to;
    if (!start(&to, profiler, encoder, true))
        return stamps;
    to.batch->passes++;
    if (is_unsampled(&to)) {
        stop(&to);
        return stamps;
    }
    leave_pass(&to, false);
    leave_copy(&to);
    bool device_can = !has_own_stamps || profiler->backend->encoder_stamps;
    to.batch->in_unrecorded_pass = !open_span(&to, kind, label);
    if (!to.batch->in_unrecorded_pass && may_stamp(&to, device_can, GPULAP_REASON_OWN_STAMPS)) {
        if (has_own_stamps)
            stamp_begin(&to, NULL, GPULAP_SOURCE_ENCODER_STAMPS);
        else
            stamps = stamp_pass(&to);
    }
    if (!stamps.set)
        to.batch->lap_end = LAP_NO_SLOT;
    stop(&to);
    return stamps;
}

void lap_end_pass(gpulap_profiler *profiler, void *encoder) {
    recorder to;
    if (start(&to, profiler, encoder, false)) {
        leave_pass(&to, true);
        stop(&to);
    }
}

bool lap_records_encoder(gpulap_profiler *profiler, void *encoder) {
    recorder to;
    if (!start(&to, profiler, encoder, false))
        return false;
    bool records = !is_unsampled(&to);
    stop(&to);
    return records;
}

void lap_name_pass(gpulap_profiler *profiler, void *encoder, const char *name, bool with_group) {
    recorder to;
    if (!start(&to, profiler, encoder, false))
        return;
    gpulap_span *span = innermost(to.batch);
    if (span && is_pass(span->kind)) {
        const gpulap_span *outer = span->parent < 0 ? NULL : &to.batch->spans.items[span->parent];
        char longer[2 * LAP_MAX_NAME_BYTES];
        if (with_group && outer && outer->kind == GPULAP_KIND_GROUP) {
            snprintf(longer, sizeof longer, "%s (%s)", outer->name, name);
            name = longer;
        }
        span->name = lap_name(profiler, (lap_label){name, SIZE_MAX});
    }
    stop(&to);
}

static gpulap_status unbalanced(gpulap_profiler *profiler) {
    lap_log_once(profiler, LAP_LOG_UNBALANCED);
    return GPULAP_ERROR_UNBALANCED;
}

static gpulap_status begin_scope(const recorder *to, void *pass, gpulap_kind kind,
                                 lap_label label) {
    const lap_backend *backend = to->profiler->backend;
    const gpulap_span *outer = innermost(to->batch);
    gpulap_kind pass_kind = kind == GPULAP_KIND_DRAWS ? GPULAP_KIND_RENDER : GPULAP_KIND_COMPUTE;
    if (!pass) {
        leave_pass(to, false);
    } else if (to->batch->in_unrecorded_pass) {
        to->batch->unrecorded++;
        return GPULAP_ERROR_LIMIT;
    } else if (!outer || (outer->kind != pass_kind && outer->kind != kind)) {
        return unbalanced(to->profiler);
    }

    if (!open_span(to, kind, label)) {
        to->batch->unrecorded_depth++;
        return GPULAP_ERROR_LIMIT;
    }
    if (pass && may_stamp(to, backend->in_pass_stamps, GPULAP_REASON_NO_IN_PASS_STAMPS))
        stamp_begin(to, pass, GPULAP_SOURCE_IN_PASS_STAMPS);
    else if (kind == GPULAP_KIND_COPY &&
             may_stamp(to, backend->encoder_stamps, GPULAP_REASON_NO_ENCODER_STAMPS))
        stamp_begin(to, NULL,
                    to->batch->detail == GPULAP_DETAIL_LAPS ? GPULAP_SOURCE_LAP
                                                            : GPULAP_SOURCE_ENCODER_STAMPS);
    return GPULAP_OK;
}

gpulap_status lap_begin_scope(gpulap_profiler *profiler, void *encoder, void *pass,
                              gpulap_kind kind, lap_label label) {
    if (!encoder || is_inside_pass(kind) != (pass != NULL))
        return GPULAP_ERROR_ARGUMENT;
    recorder to;
    if (!start(&to, profiler, encoder, !pass))
        return pass ? unbalanced(profiler) : GPULAP_ERROR_LIMIT;
    to.batch->passes += kind == GPULAP_KIND_COPY;
    leave_copy(&to);
    gpulap_status status = is_unsampled(&to) ? GPULAP_OK : begin_scope(&to, pass, kind, label);
    stop(&to);
    return status;
}

static gpulap_status end_scope(const recorder *to, void *pass, gpulap_kind kind) {
    const gpulap_span *span = innermost(to->batch);
    if (to->batch->unrecorded_depth)
        to->batch->unrecorded_depth--;
    else if (span && span->kind == kind)
        close_span(to, pass);
    else
        return unbalanced(to->profiler);
    return GPULAP_OK;
}

gpulap_status lap_end_scope(gpulap_profiler *profiler, void *encoder, void *pass,
                            gpulap_kind kind) {
    if (!encoder || is_inside_pass(kind) != (pass != NULL))
        return GPULAP_ERROR_ARGUMENT;
    recorder to;
    if (!start(&to, profiler, encoder, false))
        return unbalanced(profiler);
    if (!pass)
        leave_pass(&to, false);
    if (kind == GPULAP_KIND_GROUP)
        leave_copy(&to);
    gpulap_status status =
        to.batch->in_unrecorded_pass || is_unsampled(&to) ? GPULAP_OK : end_scope(&to, pass, kind);
    stop(&to);
    return status;
}

static void close_everything(const recorder *to) {
    lap_batch *batch = to->batch;
    leave_pass(to, false);
    while (innermost(batch) && innermost(batch)->kind != GPULAP_KIND_ENCODER)
        abandon_span(to);
    if (innermost(batch)) {
        innermost(batch)->name = batch->label ? batch->label : innermost(batch)->name;
        close_span(to, NULL);
    }
}

static void arrange_readback(const recorder *to) {
    gpulap_profiler *profiler = to->profiler;
    lap_batch *batch = to->batch;
    uint32_t extent = lap_batch_extent(batch);
    if (!batch->readback)
        return;
    lap_lock(&profiler->mutex);
    batch->late = profiler->info.late_resolve;
    if (extent == 0 || !lap_size_readback(&profiler->pool, batch->readback, extent)) {
        lap_return_readback(&profiler->pool, batch->readback);
        batch->readback = NULL;
    }
    lap_unlock(&profiler->mutex);
    if (batch->readback && !batch->late)
        lap_batch_resolve(profiler->backend, batch, to->encoder);
}

void *lap_finish(gpulap_profiler *profiler, void *encoder, const void *descriptor,
                 lap_label label) {
    bool labelled = label.text && label.length && label.text[0];
    recorder to;
    if (start(&to, profiler, encoder, labelled && profiler->fenced)) {
        if (labelled && to.batch->detail >= GPULAP_DETAIL_FRAME)
            to.batch->label = lap_name(profiler, label);
        close_everything(&to);
        arrange_readback(&to);
        stop(&to);
    }
    void *commands = profiler->backend->call->finish(profiler->backend, encoder, descriptor);
    if (!commands)
        lap_discard(profiler, encoder);
    else if (start(&to, profiler, encoder, false))
        lap_rekey_entry(profiler, to.entry, commands);
    return commands;
}
