#include "reader/unknown_spans.h"

#include "base/error.h"
#include "plan/plan.h"

static const gpulap_allocator heap = {0};

typedef struct lap_unknown_event {
    size_t known_before; /* Spans of its frame. */
    double frame, parent;
    bool has_thread; /* As every span has. */
} lap_unknown_event;

/* A span at its place among all of the frame's. */
typedef struct lap_listed_span {
    bool known;
    int32_t
        index; /* Among the known ones: its own, or else that of the nearest around it, or -1. */
} lap_listed_span;

/* The members of an unknown event may mean anything, so none is refused. */
static double number_or_none(const lap_event *event, lap_key key) {
    return event->types[key] == LAP_NUMBER ? event->numbers[key] : -1;
}

void lap_note_unknown_event(lap_unknown_spans *unknown, const lap_members *in,
                            const lap_frame *frame) {
    if (in->event->types[LAP_KEY_frame] != LAP_NUMBER ||
        unknown->events.count == LAP_MAX_FRAME_SPANS)
        return;
    lap_unknown_event *event = LAP_PUSH(&heap, unknown->events);
    if (event)
        *event = (lap_unknown_event){frame->spans.count, in->event->numbers[LAP_KEY_frame],
                                     number_or_none(in->event, LAP_KEY_parent),
                                     lap_has_member(in, LAP_KEY_thread)};
    else
        lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
}

static void keep_events(lap_unknown_spans *unknown, uint64_t frame, bool only_with_thread) {
    size_t kept = 0;
    for (size_t index = 0; index < unknown->events.count; index++) {
        lap_unknown_event event = unknown->events.items[index];
        if (event.frame == (double)frame && (event.has_thread || !only_with_thread))
            unknown->events.items[kept++] = event;
    }
    unknown->events.count = kept;
}

/* Keeps only the events that were spans. */
static void choose_spans(lap_unknown_spans *unknown, const lap_members *in,
                         const lap_frame *frame) {
    int64_t missing = lap_count_member(in, LAP_KEY_spans) - (int64_t)frame->spans.count;
    keep_events(unknown, frame->view.number, false);
    if (missing == 0)
        unknown->events.count = 0;
    else if (missing != (int64_t)unknown->events.count)
        keep_events(unknown, frame->view.number, true);
    lap_require(in, missing == (int64_t)unknown->events.count, LAP_KEY_spans,
                "is not the number of spans before it: events were moved, repeated or removed");
}

static void mend_parents(lap_unknown_spans *unknown, const lap_members *in, lap_spans *spans) {
    lap_listed_span *listed = unknown->listed.items;
    size_t known = 0, skipped = 0;
    for (size_t place = 0; place < unknown->listed.count; place++) {
        bool is_known =
            skipped == unknown->events.count || unknown->events.items[skipped].known_before > known;
        double parent =
            is_known ? spans->items[known].parent : unknown->events.items[skipped++].parent;
        int32_t around = parent >= 0 && parent < (double)place ? listed[(size_t)parent].index : -1;
        listed[place] = (lap_listed_span){is_known, is_known ? (int32_t)known : around};
        if (is_known) {
            lap_require(in, parent < (double)place, LAP_KEY_parent,
                        "is not an earlier span of its frame");
            spans->items[known++].parent = around;
        }
    }
}

static void mend_runs(const lap_unknown_spans *unknown, const lap_members *in,
                      lap_graph_runs *runs) {
    size_t kept = 0;
    for (size_t index = 0; index < runs->count; index++) {
        lap_graph_run run = runs->items[index];
        bool is_listed = run.span < unknown->listed.count;
        lap_require(in, is_listed, LAP_KEY_span, "is not a span of its frame");
        if (is_listed && unknown->listed.items[run.span].known) {
            run.span = (uint32_t)unknown->listed.items[run.span].index;
            runs->items[kept++] = run;
        } else {
            lap_plan_release(run.plan);
        }
    }
    runs->count = kept;
}

void lap_skip_unknown_spans(lap_unknown_spans *unknown, const lap_members *in, lap_frame *frame) {
    bool may_need_mending = unknown->events.count > 0;
    choose_spans(unknown, in, frame);
    size_t count = frame->spans.count + unknown->events.count;
    if (may_need_mending && !LAP_RESERVE(&heap, unknown->listed, count)) {
        lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
    } else if (may_need_mending) {
        unknown->listed.count = count;
        mend_parents(unknown, in, &frame->spans);
        mend_runs(unknown, in, &frame->runs);
    }
    unknown->events.count = 0;
}

void lap_unknown_spans_free(lap_unknown_spans *unknown) {
    lap_free(&heap, unknown->events.items);
    lap_free(&heap, unknown->listed.items);
}
