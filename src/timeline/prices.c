#include "timeline/prices.h"

lap_prices lap_low_prices(bool cheap_stamps) {
    return (lap_prices){200, cheap_stamps ? 0 : 5000};
}

lap_prices lap_high_prices(bool cheap_stamps) {
    return cheap_stamps ? (lap_prices){2000, 10000} : (lap_prices){3500, 30000};
}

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
    lap_prices most = lap_high_prices(false);
    uint32_t for_readbacks = frame->inner_readbacks * (uint32_t)(most.readback_ns / most.stamp_ns);
    return (lap_stamp_count){submits, stamps - 2 * submits + for_readbacks};
}
