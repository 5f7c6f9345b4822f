/* A split pass is a row of slices with one dispatch in each. The first slice has the stamps that
 * the pass was begun with, and the pass ends where its last slice does. */
#include "profiler/dispatches.h"

#include "profiler/recorder.h"

/* On success the caller must stop the recorder. */
static bool start_in_pass(lap_recorder *to, gpulap_profiler *profiler, void *encoder) {
    if (!lap_start_recorder(to, profiler, encoder, false))
        return false;
    if (to->batch->pass >= 0)
        return true;
    lap_stop_recorder(to);
    return false;
}

static gpulap_span *pass_of(const lap_batch *batch) {
    return &batch->encoded.spans.items[batch->pass];
}

static bool stamps_in_place(const lap_recorder *to) {
    bool splits = to->profiler->frames.options.split_passes &&
                  pass_of(to->batch)->kind == GPULAP_KIND_COMPUTE;
    return to->profiler->backend->in_pass_stamps && !splits;
}

lap_dispatch_method lap_choose_method(gpulap_profiler *profiler, void *encoder) {
    lap_recorder to;
    if (profiler->frames.options.detail != GPULAP_DETAIL_DISPATCHES ||
        !start_in_pass(&to, profiler, encoder))
        return LAP_PASS_ONLY;
    const gpulap_span *pass = pass_of(to.batch);
    lap_dispatch_method method = LAP_IN_PLACE;
    /* A render pass is never split: that would store and load its attachments. */
    if (to.batch->encoded.detail != GPULAP_DETAIL_DISPATCHES ||
        (pass->kind == GPULAP_KIND_RENDER && !stamps_in_place(&to)))
        method = LAP_PASS_ONLY;
    else if (!stamps_in_place(&to) && pass->source == GPULAP_SOURCE_PASS_STAMPS)
        method = LAP_BY_SPLITTING;
    to.batch->slice = method == LAP_BY_SPLITTING ? LAP_EMPTY_SLICE : LAP_NO_SLICE;
    lap_stop_recorder(&to);
    return method;
}

static gpulap_span *open_work(const lap_recorder *to, lap_dispatch work) {
    if (pass_of(to->batch)->kind == GPULAP_KIND_RENDER)
        return lap_open_span(to, GPULAP_KIND_DRAWS, (lap_label){work.pipeline, SIZE_MAX});
    const char *name = lap_frames_name_dispatch(&to->profiler->frames, work.pipeline,
                                                work.indirect ? NULL : work.workgroups);
    return lap_open_span(to, GPULAP_KIND_DISPATCHES, (lap_label){name, SIZE_MAX});
}

/* Moves on to an empty slice, whose stamps are then at `at`. */
static lap_split next_slice(const lap_recorder *to, lap_positions *at) {
    lap_batch *batch = to->batch;
    lap_positions *whole = &batch->positions.items[batch->pass];
    *at = *whole;
    if (batch->slice == LAP_EMPTY_SLICE)
        return (lap_split){0};
    lap_split split = {true, lap_take_pass_stamps(to, LAP_NO_SLOT, at)};
    if (split.stamps.set)
        whole->end = at->end;
    else
        lap_leave_untimed(pass_of(batch), GPULAP_REASON_NO_SLOTS);
    return split;
}

static lap_split give_slice(const lap_recorder *to, gpulap_span *span) {
    lap_batch *batch = to->batch;
    lap_positions at;
    lap_split split = next_slice(to, &at);
    bool stamped = !split.needed || split.stamps.set;
    batch->slice = stamped && span ? LAP_FULL_SLICE : LAP_NO_SLICE;
    if (span && stamped) {
        span->source = GPULAP_SOURCE_SPLIT_PASS;
        batch->positions.items[batch->open] = at;
    } else if (span) {
        span->reason = GPULAP_REASON_NO_SLOTS;
    }
    return split;
}

lap_split lap_begin_work(gpulap_profiler *profiler, void *encoder, void *pass, lap_dispatch work) {
    lap_split split = {0};
    lap_recorder to;
    if (!start_in_pass(&to, profiler, encoder))
        return split;
    gpulap_span *span = open_work(&to, work);
    if (span)
        lap_give_workload(span, &to.batch->encoded.workloads, work.workload,
                          &profiler->frames.options.allocator);
    to.batch->encoded.has_dispatch_spans = true;
    to.batch->unrecorded_depth += !span;
    gpulap_reason otherwise = pass_of(to.batch)->reason == GPULAP_REASON_NO_SLOTS
                                  ? GPULAP_REASON_NO_SLOTS
                                  : GPULAP_REASON_UNSPLIT;
    if (to.batch->slice != LAP_NO_SLICE)
        split = give_slice(&to, span);
    else if (span && lap_may_stamp(&to, stamps_in_place(&to), otherwise))
        lap_stamp_begin(&to, pass, GPULAP_SOURCE_IN_PASS_STAMPS);
    lap_stop_recorder(&to);
    return split;
}

/* Closes the innermost span, if it is inside the pass and is a group or not, as wanted. */
static void close_inside(gpulap_profiler *profiler, void *encoder, void *pass, bool group) {
    lap_recorder to;
    if (!start_in_pass(&to, profiler, encoder))
        return;
    if (to.batch->unrecorded_depth)
        to.batch->unrecorded_depth--;
    else if (to.batch->open > to.batch->pass &&
             (lap_innermost(to.batch)->kind == GPULAP_KIND_GROUP) == group)
        lap_close_span(&to, pass);
    lap_stop_recorder(&to);
}

void lap_end_work(gpulap_profiler *profiler, void *encoder, void *pass) {
    close_inside(profiler, encoder, pass, false);
}

lap_split lap_stop_splitting(gpulap_profiler *profiler, void *encoder) {
    lap_split split = {0};
    lap_recorder to;
    if (!start_in_pass(&to, profiler, encoder))
        return split;
    if (to.batch->slice != LAP_NO_SLICE)
        split = give_slice(&to, NULL);
    lap_stop_recorder(&to);
    return split;
}

void lap_push_work_group(gpulap_profiler *profiler, void *encoder, lap_label label) {
    lap_recorder to;
    if (!start_in_pass(&to, profiler, encoder))
        return;
    to.batch->unrecorded_depth += !lap_open_span(&to, GPULAP_KIND_GROUP, label);
    lap_stop_recorder(&to);
}

void lap_pop_work_group(gpulap_profiler *profiler, void *encoder) {
    close_inside(profiler, encoder, NULL, true);
}
