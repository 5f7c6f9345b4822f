#include "timeline/frame.h"

#include <float.h>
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

double lap_max_fps(gpulap_time frame_time) {
    return frame_time.ns > 0 ? (double)GPULAP_SECOND / (double)frame_time.high_ns : NAN;
}

bool lap_add_count(lap_counters *counters, gpulap_counter amount,
                   const gpulap_allocator *allocator) {
    for (size_t index = 0; index < counters->count; index++) {
        gpulap_counter *counter = &counters->items[index];
        if (counter->name == amount.name) {
            counter->value = fmin(counter->value + amount.value, DBL_MAX);
            return true;
        }
    }
    gpulap_counter *added = LAP_PUSH(allocator, *counters);
    if (added)
        *added = amount;
    return added != NULL;
}

void lap_frame_free(lap_frame *frame, const gpulap_allocator *allocator) {
    lap_free(allocator, frame->spans.items);
    lap_free(allocator, frame->counters.items);
}
