#include "timeline/frame.h"

#include <math.h>

const gpulap_span *gpulap_frame_span(const gpulap_frame *frame, size_t index) {
    return frame && index < frame->span_count ? &((const lap_frame *)frame)->spans.items[index]
                                              : NULL;
}

const gpulap_counter *gpulap_frame_counter(const gpulap_frame *frame, size_t index) {
    return frame && index < frame->counter_count
               ? &((const lap_frame *)frame)->counters.items[index]
               : NULL;
}

bool lap_is_tail(const lap_frame *frame) {
    bool tail = frame->ended_by == LAP_BY_EXIT;
    for (size_t index = 0; tail && index < frame->spans.count; index++)
        tail = frame->spans.items[index].kind != GPULAP_KIND_COMPUTE &&
               frame->spans.items[index].kind != GPULAP_KIND_RENDER;
    return tail;
}

double lap_max_fps(gpulap_time frame_time) {
    return frame_time.ns > 0 ? (double)GPULAP_SECOND / (double)frame_time.high_ns : NAN;
}

void lap_frame_free(lap_frame *frame, const gpulap_allocator *allocator) {
    lap_free(allocator, frame->spans.items);
    lap_free(allocator, frame->counters.items);
}
