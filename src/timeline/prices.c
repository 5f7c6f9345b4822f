#include "timeline/prices.h"

uint32_t lap_stamps_for(gpulap_source source) {
    switch (source) {
    case GPULAP_SOURCE_PASS_STAMPS:
    case GPULAP_SOURCE_ENCODER_STAMPS:
    case GPULAP_SOURCE_IN_PASS_STAMPS:
    case GPULAP_SOURCE_SPLIT_PASS:
        return 2;
    case GPULAP_SOURCE_LAP:
        return 1;
    default:
        return 0;
    }
}

lap_stamp_count lap_count_stamps(const lap_frame *frame) {
    uint32_t stamps = 0, submits = 0, submit = 0;
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        bool opens_submit = submits == 0 || span->submit != submit;
        uint32_t more = lap_stamps_for(span->source);
        if (more == 0)
            continue;
        stamps += opens_submit ? 2 : more;
        submits += opens_submit;
        submit = span->submit;
    }
    return (lap_stamp_count){
        submits,
        stamps - 2 * submits + frame->inner_readbacks * (LAP_READBACK_HIGH_NS / LAP_STAMP_HIGH_NS)};
}
