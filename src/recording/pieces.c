#include "recording/pieces.h"

#include "recording/soundness.h"

#include <float.h>
#include <string.h>

static const gpulap_allocator heap = {0};

static bool append(lap_frame *to, const lap_frame *piece) {
    size_t first = to->spans.count;
    uint32_t submits = 0;
    for (size_t index = 0; index < first; index++)
        submits = LAP_MAX(submits, to->spans.items[index].submit);
    for (size_t index = 0; index < piece->spans.count; index++) {
        gpulap_span *span = LAP_PUSH(&heap, to->spans);
        if (!span)
            return false;
        *span = piece->spans.items[index];
        span->parent += span->parent < 0 ? 0 : (int32_t)first;
        span->submit += span->submit ? submits : 0;
        if (span->workload &&
            !lap_give_workload(span, &to->workloads, lap_workload_of(piece, span), &heap))
            return false;
    }
    for (size_t index = 0; index < piece->accounts.count; index++)
        if (!lap_set_account(&to->accounts, &piece->accounts.items[index], &heap))
            return false;
    for (size_t index = 0; index < piece->counters.count; index++) {
        gpulap_counter counter = piece->counters.items[index];
        size_t at = 0;
        while (at < to->counters.count && to->counters.items[at].name != counter.name)
            at++;
        bool known = at < to->counters.count;
        gpulap_counter *sum = known ? &to->counters.items[at] : LAP_PUSH(&heap, to->counters);
        if (!sum)
            return false;
        if (known)
            counter.value = LAP_MIN(counter.value + sum->value, DBL_MAX);
        *sum = counter;
    }
    return true;
}

static void free_held(lap_pieces *pieces) {
    for (size_t index = 0; index < pieces->held.count; index++)
        lap_frame_free(&pieces->held.items[index], &heap);
    lap_free(&heap, pieces->held.items);
    memset(&pieces->held, 0, sizeof pieces->held);
}

static void hand_on(const lap_pieces *pieces, lap_frame *frame) {
    if (frame->unsampled)
        lap_strip_frame(frame);
    if (!frame->unwanted)
        pieces->handle(pieces->user, frame);
}

void lap_release_pieces(lap_pieces *pieces) {
    for (size_t index = 0; index < pieces->held.count; index++)
        hand_on(pieces, &pieces->held.items[index]);
    free_held(pieces);
}

/* Each piece numbered its unlabelled submits from 1. */
static void renumber_submits(lap_frame *whole, lap_names *names) {
    for (size_t index = 0; index < whole->spans.count; index++) {
        gpulap_span *span = &whole->spans.items[index];
        if (span->kind == GPULAP_KIND_SUBMIT && lap_is_submit_name(span->name))
            span->name = lap_intern(names, lap_name_submit(span->submit).text, SIZE_MAX);
    }
}

/* Whether some of its work went untimed, though none of its spans says so. */
static bool hides_hole(const lap_frame *piece) {
    bool cut = piece->spans.count == LAP_MAX_SENT_SPANS &&
               piece->spans.items[piece->spans.count - 1].kind != GPULAP_KIND_CPU;
    return cut || piece->view.reason == GPULAP_REASON_INCOMPLETE ||
           piece->view.reason == GPULAP_REASON_IMPLAUSIBLE;
}

static bool join(lap_pieces *pieces) {
    const lap_frame *held = pieces->held.items, *last = held + pieces->held.count - 1;
    lap_frame whole = {.view = last->view,
                       .ended_by = last->ended_by,
                       .unwanted = last->unwanted,
                       .unsampled = last->unsampled,
                       .holdings = last->holdings};
    bool appended = true, has_hole = last->view.number + 1 != pieces->held.count,
         zeros_are_empty = true, frozen = false;
    for (const lap_frame *piece = held; piece <= last; piece++) {
        bool fits = whole.spans.count + piece->spans.count <= LAP_MAX_FRAME_SPANS;
        appended = appended && (!fits || append(&whole, piece));
        if (piece->view.clock.uncertainty_ns != GPULAP_NO_TIME)
            whole.view.clock = piece->view.clock;
        for (size_t kind = 0; piece < last && kind < LAP_OBJECT_KIND_COUNT; kind++)
            whole.holdings.created[kind] += piece->holdings.created[kind];
        whole.inner_readbacks += piece->inner_readbacks;
        frozen |= piece->view.reason == GPULAP_REASON_FROZEN;
        has_hole |= !fits || hides_hole(piece);
        zeros_are_empty &= piece->view.reason != GPULAP_REASON_ZERO_STAMPS;
    }
    renumber_submits(&whole, pieces->names);
    pieces->joined = last->view.number;
    whole.view.number = 0;
    whole.view.cpu_ns += whole.view.cpu_begin_ns;
    whole.view.cpu_begin_ns = 0;
    whole.view.reason = has_hole ? GPULAP_REASON_INCOMPLETE : GPULAP_MEASURED;
    lap_intervals scratch = {0};
    lap_frame_total(&whole, zeros_are_empty, &scratch, &heap);
    if (frozen)
        lap_mark_frozen(&whole);
    if (!lap_is_sound_frame(&whole))
        lap_leave_frame_untimed(&whole.view, GPULAP_REASON_IMPLAUSIBLE);
    if (appended)
        hand_on(pieces, &whole);
    lap_free(&heap, scratch.items);
    lap_frame_free(&whole, &heap);
    free_held(pieces);
    return appended;
}

bool lap_take_piece(lap_pieces *pieces, const lap_frame *frame) {
    lap_frame copy = *frame;
    if (frame->piece == LAP_WHOLE) {
        lap_release_pieces(pieces);
        copy.view.number -= pieces->joined;
        hand_on(pieces, &copy);
        return true;
    }
    lap_frame *held = LAP_PUSH(&heap, pieces->held);
    if (!held)
        return false;
    copy.spans = (lap_spans){0};
    copy.counters = (lap_counters){0};
    copy.workloads = (lap_workloads){0};
    copy.accounts = (lap_accounts){0};
    *held = copy;
    return append(held, frame) && (frame->piece == LAP_PIECE || join(pieces));
}
