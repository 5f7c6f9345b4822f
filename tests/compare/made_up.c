#include "made_up.h"

#include "chance.h"

void digest_passes(lap_digestion *into, size_t part, unsigned number,
                   const char *const names[MOST_PASSES], const double ns[MOST_PASSES],
                   bool reference) {
    gpulap_span spans[MOST_PASSES];
    lap_frame frame = {.spans.items = spans, .ended_by = LAP_BY_WAIT};
    int64_t sum_ns = 0;
    for (size_t pass = 0; pass < MOST_PASSES; pass++) {
        if (ns[pass] == 0)
            continue;
        gpulap_span *span = &spans[frame.spans.count++];
        *span =
            (gpulap_span){.name = names[pass], .parent = -1, .gpu = lap_exactly(llround(ns[pass]))};
        sum_ns += span->gpu.ns + (reference ? 0 : STAMP_NS);
        if (reference)
            lap_leave_untimed(span, GPULAP_REASON_REFERENCE);
    }
    frame.view = (gpulap_frame){.number = number,
                                .gpu = lap_exactly(sum_ns),
                                .span_count = frame.spans.count,
                                .reference = reference};
    lap_digest_frame(into, part, &frame);
}

void add_digested(lap_digestion *digestion, size_t parts, lap_evidence *evidence, lap_side *side) {
    static lap_recording recording;
    static lap_part about[MOST_PARTS];
    for (size_t part = 0; part < parts; part++) {
        about[part] = (lap_part){.info = {LAP_UNKNOWN_DEVICE}, .program = "app", .complete = true};
        about[part].info.resolution_ns = 32;
    }
    recording.parts.items = about;
    recording.parts.count = parts;
    assert_true(lap_end_digestion(digestion, &recording, evidence, side, NULL));
}
