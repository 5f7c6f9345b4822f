#include "vulkan/spans.h"

#include "vulkan/tally.h"

static const lap_vk_place nowhere = {.begin = LAP_VK_NO_SLOT, .end = LAP_VK_NO_SLOT};

lap_vk_spans lap_vk_begin_spans(lap_vk_queue *queue, lap_vk_flight *flight, bool muted) {
    lap_vk_restart_groups(&queue->own_labels, 0, lap_vk_now_on(queue));
    lap_vk_restart_groups(&queue->buffer_labels, 0, lap_vk_now_on(queue));
    return (lap_vk_spans){.queue = queue,
                          .flight = flight,
                          .muted = muted,
                          .root = -1,
                          .row = -1,
                          .suspended = -1,
                          .cpu_ns = flight ? lap_frames_elapsed(&queue->device->frames) : 0};
}

static gpulap_span *span_at(const lap_vk_spans *spans, int32_t index) {
    return &spans->flight->encoded.spans.items[index];
}

/* Returns its index, or -1. */
static int32_t add_span(lap_vk_spans *spans, gpulap_kind kind, const char *name, int32_t parent,
                        lap_vk_place place) {
    lap_vk_flight *flight = spans->flight;
    size_t count = flight->places.count;
    if (count == LAP_MAX_FRAME_SPANS ||
        !LAP_RESERVE(&lap_vk_heap, flight->encoded.spans, count + 1) ||
        !LAP_RESERVE(&lap_vk_heap, flight->places, count + 1)) {
        flight->encoded.unrecorded++;
        return -1;
    }
    flight->places.items[flight->places.count++] = place;
    flight->encoded.spans.items[flight->encoded.spans.count++] = (gpulap_span){
        .name = name,
        .kind = kind,
        .parent = parent,
        .thread = lap_thread_number(),
        .queue = spans->queue->number,
        .reason = kind == GPULAP_KIND_GROUP ? GPULAP_REASON_NO_WORK : GPULAP_REASON_UNFINISHED,
        .gpu = LAP_NO_TIME,
        .cpu_begin_ns = spans->cpu_ns,
        .cpu_ns = GPULAP_NO_TIME};
    return (int32_t)count;
}

void lap_vk_open_enclosure(lap_vk_spans *spans, gpulap_kind kind) {
    const char *name =
        lap_intern(&spans->queue->device->frames.names, gpulap_kind_name(kind), SIZE_MAX);
    spans->enclosed = add_span(spans, kind, name, -1, nowhere) == 0;
    if (!spans->enclosed)
        return;
    span_at(spans, 0)->source = GPULAP_SOURCE_ENCODER_STAMPS;
    /* A bracket is no parent. */
    spans->root = kind == GPULAP_KIND_ENCODER ? 0 : -1;
}

/* Gives a group to each of the first `count` labels that lacks one, and returns the innermost. */
static int32_t enter_groups(lap_vk_spans *spans, lap_vk_labels *labels, uint32_t count,
                            int32_t parent) {
    for (lap_vk_open_label *label = labels->items; label < labels->items + count; label++) {
        if (label->span < 0 && label->name)
            label->span = add_span(spans, GPULAP_KIND_GROUP, label->name, parent, nowhere);
        parent = LAP_MAX(parent, label->span);
    }
    return parent;
}

/* All but the innermost `left_out`. */
static int32_t enter_open_groups(lap_vk_spans *spans, uint32_t left_out) {
    lap_vk_labels *outer = &spans->queue->own_labels, *inner = &spans->queue->buffer_labels;
    return enter_groups(spans, inner, inner->count - LAP_MIN(left_out, inner->count),
                        enter_groups(spans, outer, outer->count, spans->root));
}

/* Some work of the innermost labels is timed by a row that stands outside them. */
static void share_groups(lap_vk_spans *spans, uint32_t count) {
    const lap_vk_labels *labels = &spans->queue->buffer_labels;
    enter_open_groups(spans, 0);
    for (uint32_t index = labels->count - LAP_MIN(count, labels->count); index < labels->count;
         index++)
        if (labels->items[index].span >= 0)
            span_at(spans, labels->items[index].span)->reason = GPULAP_REASON_CONCURRENT;
}

static lap_vk_place place_of(lap_vk_run_of run, const lap_vk_mark *mark) {
    lap_vk_place place = nowhere;
    if (run.first_stamp != LAP_VK_NO_SLOT && mark->begin != LAP_VK_NO_SLOT)
        place.begin = run.first_stamp + mark->begin;
    if (run.first_stamp != LAP_VK_NO_SLOT && mark->end != LAP_VK_NO_SLOT)
        place.end = run.first_stamp + mark->end;
    return place;
}

static int32_t add_work(lap_vk_spans *spans, lap_vk_run_of run, const lap_vk_mark *mark,
                        int32_t parent, lap_vk_place place) {
    int32_t index = add_span(spans, mark->kind, mark->name, parent, place);
    if (index < 0)
        return index;
    gpulap_span *span = span_at(spans, index);
    span->thread = run.template->thread;
    lap_give_workload(span, &spans->flight->encoded.workloads,
                      lap_vk_workload_of(run.template, mark), &lap_vk_heap);
    bool by_sampling =
        mark->reason == GPULAP_REASON_REFERENCE || mark->reason == GPULAP_REASON_NOT_SAMPLED;
    if (spans->muted && (mark->source != GPULAP_SOURCE_NONE || by_sampling))
        span->reason = GPULAP_REASON_DETAIL;
    else if (mark->source == GPULAP_SOURCE_NONE)
        span->reason = mark->reason;
    else
        span->source = mark->source;
    /* The time to record it belongs to its first submit alone. */
    if (mark->cpu_ns != GPULAP_NO_TIME && run.template->submits == 1) {
        span->cpu_begin_ns = mark->cpu_begin_ns;
        span->cpu_ns = mark->cpu_ns;
    }
    return index;
}

/* The two parts may bind the same things, so only the larger of their bytes is sure. */
static void add_part_of_pass(lap_workload *pass, lap_workload part, lap_catalog *catalog) {
    for (lap_quantity bytes = LAP_BUFFER_BYTES; bytes <= LAP_TEXTURE_BYTES; bytes++) {
        uint64_t shared = LAP_MIN(pass->amounts[bytes], part.amounts[bytes]);
        part.amounts[bytes] -= shared;
        part.unknown |= shared ? LAP_BIT(bytes) : 0;
    }
    lap_vk_join_workloads(pass, &part, catalog);
}

static void resume_row(lap_vk_spans *spans, lap_vk_run_of run, const lap_vk_mark *mark) {
    spans->flight->places.items[spans->suspended].end = place_of(run, mark).end;
    gpulap_span *span = span_at(spans, spans->suspended);
    if (span->source != GPULAP_SOURCE_NONE && mark->source == GPULAP_SOURCE_NONE)
        lap_leave_untimed(span, mark->reason);
    const lap_workload *part = lap_vk_workload_of(run.template, mark);
    if (part && span->workload)
        add_part_of_pass(&spans->flight->encoded.workloads.items[span->workload - 1], *part,
                         &spans->queue->device->frames.catalog);
    else
        span->workload = 0;
    if (!mark->suspends)
        spans->suspended = -1;
}

static void add_row(lap_vk_spans *spans, lap_vk_run_of run, const lap_vk_mark *mark) {
    lap_vk_queue *queue = spans->queue;
    lap_vk_place place = place_of(run, mark);
    lap_vk_pass_barriers(spans, mark->order);
    place.is_row = true;
    place.at_top = mark->at_top;
    place.unordered = (spans->row >= 0 || spans->follows_closely) &&
                      !lap_vk_is_ordered(queue->order, queue->stage, mark->stage);
    if (spans->row < 0) {
        spans->begins_with_lap = mark->source == GPULAP_SOURCE_LAP && !spans->muted;
        spans->begins_at_top = mark->at_top && !spans->muted;
    } else {
        if (mark->source == GPULAP_SOURCE_LAP)
            place.begin = spans->flight->places.items[spans->row].end;
        /* A label that was opened inside a pass has had a group there. */
        if (queue->stage == LAP_VK_RENDER)
            lap_vk_restart_groups(&queue->buffer_labels, spans->row, lap_vk_now_on(queue));
    }
    if (mark->labels_left > 0)
        share_groups(spans, mark->labels_left);
    spans->row = add_work(spans, run, mark, enter_open_groups(spans, mark->labels_left), place);
    spans->suspended = mark->suspends ? spans->row : -1;
    queue->stage = mark->last_stage;
    queue->order = (lap_vk_order){0};
}

static void add_member(lap_vk_spans *spans, lap_vk_run_of run, const lap_vk_mark *mark) {
    lap_vk_labels *labels = &spans->queue->buffer_labels;
    int32_t parent = mark->kind == GPULAP_KIND_DRAWS
                         ? enter_groups(spans, labels, labels->count, spans->row)
                         : spans->row;
    add_work(spans, run, mark, parent, place_of(run, mark));
}

void lap_vk_add_spans(lap_vk_spans *spans, lap_vk_run_of run, const lap_vk_mark *mark) {
    if (mark->type == LAP_VK_ROW && mark->resumes && spans->suspended >= 0)
        resume_row(spans, run, mark);
    else if (mark->type == LAP_VK_ROW)
        add_row(spans, run, mark);
    else if (mark->type == LAP_VK_MEMBER && spans->row >= 0)
        add_member(spans, run, mark);
    else if (mark->type == LAP_VK_OPEN_LABEL && mark->shared)
        share_groups(spans, 1);
}

bool lap_vk_end_spans(lap_vk_spans *spans, uint32_t end) {
    lap_vk_flight *flight = spans->flight;
    lap_vk_place *places = flight->places.items;
    if (spans->enclosed)
        places[0] = (lap_vk_place){.begin = flight->start, .end = end};
    bool first = true;
    for (size_t index = 0; index < flight->places.count; index++) {
        gpulap_span *span = span_at(spans, (int32_t)index);
        if (first && places[index].is_row && spans->begins_with_lap)
            places[index].begin = flight->start;
        first &= !places[index].is_row;
        if (span->source != GPULAP_SOURCE_NONE &&
            (places[index].begin == LAP_VK_NO_SLOT || places[index].end == LAP_VK_NO_SLOT))
            lap_leave_untimed(span, spans->queue->family.stamps ? GPULAP_REASON_NO_SLOTS
                                                                : GPULAP_REASON_NO_TIMESTAMPS);
    }
    int32_t last = spans->enclosed ? 0 : spans->row;
    return last >= 0 && span_at(spans, last)->source != GPULAP_SOURCE_NONE;
}
