/* An encoder's passes, groups and other scopes, from its first until it is finished. */
#include "profiler/recorder.h"

static bool is_inside_pass(gpulap_kind kind) {
    return kind == GPULAP_KIND_DISPATCHES || kind == GPULAP_KIND_DRAWS;
}

static lap_pass_stamps stamp_pass(const lap_recorder *to) {
    lap_batch *batch = to->batch;
    bool laps = batch->encoded.detail == GPULAP_DETAIL_LAPS;
    lap_positions *at = &batch->positions.items[batch->open];
    lap_pass_stamps stamps = lap_take_pass_stamps(to, laps ? batch->lap_end : LAP_NO_SLOT, at);
    if (stamps.set)
        lap_innermost(batch)->source = laps ? GPULAP_SOURCE_LAP : GPULAP_SOURCE_PASS_STAMPS;
    else
        lap_innermost(batch)->reason = GPULAP_REASON_NO_SLOTS;
    batch->lap_end = at->end;
    return stamps;
}

lap_pass_stamps lap_begin_pass(gpulap_profiler *profiler, void *encoder, gpulap_kind kind,
                               lap_label label, bool has_own_stamps) {
    lap_pass_stamps stamps = {0};
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, true))
        return stamps;
    to.batch->encoded.passes++;
    to.batch->encoded.thinning.passes++;
    if (lap_is_unsampled(&to)) {
        lap_stop_recorder(&to);
        return stamps;
    }
    lap_leave_pass(&to, false);
    lap_leave_copy(&to);
    const lap_backend *backend = profiler->backend;
    bool device_can = !has_own_stamps || backend->encoder_stamps || backend->stamps_by_empty_pass;
    to.batch->in_unrecorded_pass = !lap_open_span(&to, kind, label);
    to.batch->pass = to.batch->in_unrecorded_pass ? -1 : to.batch->open;
    to.batch->slice = LAP_NO_SLICE;
    if (!to.batch->in_unrecorded_pass && lap_may_stamp(&to, device_can, GPULAP_REASON_OWN_STAMPS)) {
        if (has_own_stamps)
            lap_stamp_begin(&to, NULL, GPULAP_SOURCE_ENCODER_STAMPS);
        else
            stamps = stamp_pass(&to);
    }
    if (!stamps.set)
        to.batch->lap_end = LAP_NO_SLOT;
    lap_stop_recorder(&to);
    return stamps;
}

void lap_end_pass(gpulap_profiler *profiler, void *encoder) {
    lap_recorder to;
    if (lap_start_recorder(&to, profiler, encoder, false)) {
        lap_leave_pass(&to, true);
        lap_stop_recorder(&to);
    }
}

bool lap_records_encoder(gpulap_profiler *profiler, void *encoder) {
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, false))
        return false;
    bool records = !lap_is_unsampled(&to);
    lap_stop_recorder(&to);
    return records;
}

void lap_name_pass(gpulap_profiler *profiler, void *encoder, const char *name, bool with_group) {
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, false))
        return;
    if (to.batch->pass >= 0) {
        gpulap_span *span = &to.batch->encoded.spans.items[to.batch->pass];
        const gpulap_span *outer =
            span->parent < 0 ? NULL : &to.batch->encoded.spans.items[span->parent];
        char longer[2 * LAP_MAX_NAME_BYTES];
        if (with_group && outer && outer->kind == GPULAP_KIND_GROUP) {
            snprintf(longer, sizeof longer, "%s (%s)", outer->name, name);
            name = longer;
        }
        span->name = lap_frames_name(&profiler->frames, (lap_label){name, SIZE_MAX});
    }
    lap_stop_recorder(&to);
}

static gpulap_status unbalanced(gpulap_profiler *profiler) {
    lap_log_once(&profiler->frames, LAP_LOG_UNBALANCED);
    return GPULAP_ERROR_UNBALANCED;
}

static gpulap_status begin_scope(const lap_recorder *to, void *pass, gpulap_kind kind,
                                 lap_label label) {
    const lap_backend *backend = to->profiler->backend;
    const lap_batch *batch = to->batch;
    gpulap_kind pass_kind = kind == GPULAP_KIND_DRAWS ? GPULAP_KIND_RENDER : GPULAP_KIND_COMPUTE;
    if (!pass) {
        lap_leave_pass(to, false);
    } else if (to->batch->in_unrecorded_pass) {
        to->batch->encoded.unrecorded++;
        return GPULAP_ERROR_LIMIT;
    } else if (batch->pass < 0 || batch->encoded.spans.items[batch->pass].kind != pass_kind) {
        return unbalanced(to->profiler);
    }

    if (!lap_open_span(to, kind, label)) {
        to->batch->unrecorded_depth++;
        return GPULAP_ERROR_LIMIT;
    }
    if (pass && lap_may_stamp(to, backend->in_pass_stamps, GPULAP_REASON_NO_IN_PASS_STAMPS))
        lap_stamp_begin(to, pass, GPULAP_SOURCE_IN_PASS_STAMPS);
    else if (kind == GPULAP_KIND_COPY &&
             lap_may_stamp(to, backend->encoder_stamps, GPULAP_REASON_NO_ENCODER_STAMPS))
        lap_stamp_begin(to, NULL,
                        to->batch->encoded.detail == GPULAP_DETAIL_LAPS
                            ? GPULAP_SOURCE_LAP
                            : GPULAP_SOURCE_ENCODER_STAMPS);
    return GPULAP_OK;
}

gpulap_status lap_begin_scope(gpulap_profiler *profiler, void *encoder, void *pass,
                              gpulap_kind kind, lap_label label) {
    if (!encoder || is_inside_pass(kind) != (pass != NULL))
        return GPULAP_ERROR_ARGUMENT;
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, !pass))
        return pass ? unbalanced(profiler) : GPULAP_ERROR_LIMIT;
    to.batch->encoded.passes += kind == GPULAP_KIND_COPY;
    lap_leave_copy(&to);
    gpulap_status status = lap_is_unsampled(&to) ? GPULAP_OK : begin_scope(&to, pass, kind, label);
    lap_stop_recorder(&to);
    return status;
}

static gpulap_status end_scope(const lap_recorder *to, void *pass, gpulap_kind kind) {
    const gpulap_span *span = lap_innermost(to->batch);
    if (to->batch->unrecorded_depth)
        to->batch->unrecorded_depth--;
    else if (span && span->kind == kind)
        lap_close_span(to, pass);
    else
        return unbalanced(to->profiler);
    return GPULAP_OK;
}

gpulap_status lap_end_scope(gpulap_profiler *profiler, void *encoder, void *pass,
                            gpulap_kind kind) {
    if (!encoder || is_inside_pass(kind) != (pass != NULL))
        return GPULAP_ERROR_ARGUMENT;
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, false))
        return unbalanced(profiler);
    if (!pass)
        lap_leave_pass(&to, false);
    if (kind == GPULAP_KIND_GROUP)
        lap_leave_copy(&to);
    gpulap_status status = to.batch->in_unrecorded_pass || lap_is_unsampled(&to)
                               ? GPULAP_OK
                               : end_scope(&to, pass, kind);
    lap_stop_recorder(&to);
    return status;
}

static void close_everything(const lap_recorder *to) {
    lap_batch *batch = to->batch;
    lap_leave_pass(to, false);
    while (lap_innermost(batch) && lap_innermost(batch)->kind != GPULAP_KIND_ENCODER)
        lap_abandon_span(to);
    if (lap_innermost(batch)) {
        lap_innermost(batch)->name = batch->label ? batch->label : lap_innermost(batch)->name;
        lap_close_span(to, NULL);
    }
}

void *lap_finish(gpulap_profiler *profiler, void *encoder, const void *descriptor,
                 lap_label label) {
    bool labelled = label.text && label.length && label.text[0];
    lap_recorder to;
    if (lap_start_recorder(&to, profiler, encoder, labelled && profiler->frames.fenced)) {
        if (labelled && (to.batch->encoded.detail == GPULAP_DETAIL_FRAME ||
                         to.batch->encoded.detail == GPULAP_DETAIL_FENCE))
            to.batch->label = lap_frames_name(&profiler->frames, label);
        close_everything(&to);
        lap_arrange_readback(&to);
        lap_stop_recorder(&to);
    }
    void *commands = profiler->backend->call->finish(profiler->backend, encoder, descriptor);
    if (!commands)
        lap_discard_as(profiler, LAP_ENCODER, encoder);
    else if (lap_start_recorder(&to, profiler, encoder, false))
        lap_rekey_entry(profiler, to.entry, commands);
    return commands;
}
