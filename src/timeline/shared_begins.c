#include "timeline/shared_begins.h"

enum {
    /* On a clock coarser than this, passes that truly overlap often begin on one tick. */
    FINE_STEP_NS = 100,
    /* Short passes that follow one another do too, so the first must have been longer. */
    LEAST_STEPS = 10,
    MANY_ENCODERS = 8
};

static bool has_pass_stamps(const gpulap_span *span) {
    return span->source == GPULAP_SOURCE_PASS_STAMPS || span->source == GPULAP_SOURCE_SPLIT_PASS;
}

/* Passes that end in order, with one begin, could also have overlapped. So it takes two of four
 * more signs: a fine clock, three passes or more, a device that has never done otherwise, and many
 * encoders like it. */
static bool shows_fault(lap_shared_begins *begins, const gpulap_span *spans, size_t count,
                        const gpulap_span *previous, int64_t step_ns) {
    size_t passes = previous != NULL;
    int64_t inherited_ns = 0;
    for (const gpulap_span *span = spans; span < spans + count; span++) {
        if (!has_pass_stamps(span) || span->kind == GPULAP_KIND_DISPATCHES)
            continue;
        begins->seen_apart |= previous && span->begin_tick != previous->begin_tick;
        if (previous &&
            (span->begin_tick != previous->begin_tick || span->end_tick < previous->end_tick))
            return false;
        inherited_ns = previous ? previous->gpu.high_ns : 0;
        previous = span;
        passes++;
    }
    if (inherited_ns / LEAST_STEPS < step_ns)
        return false;
    bool repeated = !begins->seen_apart && ++begins->alike >= MANY_ENCODERS;
    return (step_ns <= FINE_STEP_NS) + (passes >= 3) + !begins->seen_apart + repeated >= 2;
}

static void begin_no_sooner(gpulap_span *span, int64_t reached_ns) {
    int64_t end_ns = span->gpu_begin_ns + span->gpu.high_ns;
    if (end_ns < reached_ns)
        lap_leave_untimed(span, GPULAP_REASON_OVERLAPPED);
    else if (span->gpu_begin_ns < reached_ns)
        lap_place(span, reached_ns, end_ns - reached_ns);
}

/* A lap needs the end of the work before it. The pieces of a split pass are laps within it. */
static void make_laps(gpulap_span *spans, size_t count, int64_t reached_ns) {
    int64_t piece_ns = INT64_MIN;
    bool end_missing = false;
    for (gpulap_span *span = spans; span < spans + count; span++) {
        bool whole = span->kind == GPULAP_KIND_COMPUTE || span->kind == GPULAP_KIND_RENDER ||
                     span->kind == GPULAP_KIND_COPY;
        bool placed = lap_is_placed(span);
        int64_t end_ns = span->gpu_begin_ns + span->gpu.high_ns;
        if (whole)
            piece_ns = reached_ns;
        if (has_pass_stamps(span) && end_missing) {
            lap_leave_untimed(span, GPULAP_REASON_MISSING_STAMP);
        } else if (has_pass_stamps(span)) {
            span->source = whole ? GPULAP_SOURCE_LAP : span->source;
            begin_no_sooner(span, piece_ns);
        }
        if (placed && whole)
            reached_ns = LAP_MAX(reached_ns, end_ns);
        else if (placed && span->source == GPULAP_SOURCE_SPLIT_PASS)
            piece_ns = LAP_MAX(piece_ns, end_ns);
        /* Zero stamps are an empty pass's. Copies that cannot be stamped count as gaps. */
        if (whole)
            end_missing = !placed && span->reason != GPULAP_REASON_NO_ENCODER_STAMPS &&
                          (end_missing || span->reason != GPULAP_REASON_ZERO_STAMPS);
    }
}

void lap_unshare_begins(lap_shared_begins *begins, gpulap_span *spans, size_t count,
                        int64_t step_ns) {
    const gpulap_span before = begins->last_pass, *previous = NULL;
    for (const gpulap_span *span = spans; span < spans + count; span++) {
        if (!has_pass_stamps(span) || span->kind == GPULAP_KIND_DISPATCHES)
            continue;
        /* The begin may be that of a whole submit. */
        if (span->begin_tick == before.begin_tick && span->submit == before.submit)
            previous = &before;
        begins->last_pass = *span;
    }
    begins->found = begins->found || shows_fault(begins, spans, count, previous, step_ns);
    if (begins->found)
        make_laps(spans, count, previous ? before.gpu_begin_ns + before.gpu.high_ns : INT64_MIN);
}
