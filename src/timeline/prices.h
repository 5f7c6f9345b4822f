/* What timing is taken to cost. Most of it is spent inside WebGPU and on the GPU, where a program
 * cannot tell it from its own work, so these are bounds on what docs/performance.md measured. */
#ifndef LAP_TIMELINE_PRICES_H
#define LAP_TIMELINE_PRICES_H

#include "timeline/frame.h"

enum {
    LAP_STAMP_LOW_NS = 200, /* Where the layer resets its query from the host. */
    LAP_STAMP_HIGH_NS = 3500,
    LAP_READBACK_LOW_NS = 5000,
    LAP_READBACK_HIGH_NS = 30000
};

typedef struct lap_stamp_count {
    uint32_t submits; /* Those that hold stamps. */
    /* Stamps within a submit's work, whose cost is part of the frame time. A readback there counts
     * as so many as cost the same. */
    uint32_t inner;
} lap_stamp_count;

/* What a span with this source takes. A lap shares its first with the span before. */
uint32_t lap_stamps_for(gpulap_source source);

lap_stamp_count lap_count_stamps(const lap_frame *frame);

/* Whether so many inner stamps could have added over 3% to a frame that took this long. */
static inline bool lap_could_distort(double inner_stamps, double frame_ns) {
    double cost_ns = inner_stamps * LAP_STAMP_HIGH_NS;
    return cost_ns > 0 && cost_ns > 0.03 * (frame_ns - cost_ns);
}

#endif
