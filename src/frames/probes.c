#include "frames/probes.h"

#include "base/random.h"
#include "frames/frames.h"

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

void lap_choose_probe(lap_frames *frames) {
    lap_probes *probes = &frames->probes;
    uint64_t frame = probes->frames++;
    uint64_t spacing = frame < FIRST_PROBED + FIRST_PROBES ? 1
                       : frame < EARLY_FRAMES              ? EARLY_SPACING
                                                           : LATER_SPACING;
    bool due = frame >= FIRST_PROBED && lap_is_one_in(spacing, frame);
    probes->due = !frames->watched && frames->options.max_readbacks >= READBACKS_TO_SPARE &&
                  (due || probes->suspicion > 0);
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

static bool probe_finds_work(lap_frames *frames, untimed_work work) {
    lap_probes *probes = &frames->probes;
    int64_t slack_ns = frames->device.software ? SOFTWARE_BARRIERS_NS : BARRIERS_NS;
    bool found = work.ns > LAP_MAX(slack_ns * work.submits, work.bracketed_ns / 10);
    int before = probes->suspicion;
    probes->suspicion = found ? SUSPECTED_FRAMES : LAP_MAX(before - 1, 0);
    /* Once may be chance, or WebGPU clearing a new resource. */
    probes->confirmed = found ? before > 0 : probes->confirmed && before > 1;
    return found && probes->confirmed;
}

static bool holds_gpu_work(const lap_frame *frame) {
    return frame->view.detail != GPULAP_DETAIL_FENCE && frame->spans.count > 0 &&
           frame->spans.items[0].kind != GPULAP_KIND_CPU;
}

void lap_review_brackets(lap_frames *frames, lap_frame *frame, lap_bracket_use use) {
    if (use == LAP_NO_BRACKET && frames->probes.confirmed && holds_gpu_work(frame))
        frame->view.reason = GPULAP_REASON_UNTIMED_WORK;
    if (use == LAP_NO_BRACKET || use == LAP_BRACKET_FOR_REFERENCE)
        return;
    untimed_work work = untimed_work_of(frame);
    bool keep = use == LAP_BRACKET_FOR_UNSEEN
                    ? work.ns == GPULAP_NO_TIME ||
                          work.ns > LAP_MAX(OWN_NS * work.submits, work.bracketed_ns / 32)
                    : work.ns != GPULAP_NO_TIME && probe_finds_work(frames, work);
    if (keep)
        frame->untimed_ns = LAP_MAX(work.ns, 0);
    else
        remove_brackets(frame);
}
