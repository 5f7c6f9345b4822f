#include "timeline/prices.h"

static uint32_t stamps_of(const gpulap_span *span, bool opens_submit) {
    switch (span->source) {
    case GPULAP_SOURCE_PASS_STAMPS:
    case GPULAP_SOURCE_ENCODER_STAMPS:
    case GPULAP_SOURCE_IN_PASS_STAMPS:
    case GPULAP_SOURCE_SPLIT_PASS:
        return 2;
    case GPULAP_SOURCE_LAP:
        return opens_submit ? 2 : 1;
    default:
        return 0;
    }
}

lap_stamp_count lap_count_stamps(const lap_frame *frame) {
    uint32_t stamps = 0, submits = 0, submit = 0;
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        bool opens_submit = submits == 0 || span->submit != submit;
        uint32_t more = stamps_of(span, opens_submit);
        if (more == 0)
            continue;
        stamps += more;
        submits += opens_submit;
        submit = span->submit;
    }
    return (lap_stamp_count){
        submits,
        stamps - 2 * submits + frame->inner_readbacks * (LAP_READBACK_HIGH_NS / LAP_STAMP_HIGH_NS)};
}
