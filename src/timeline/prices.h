/* What timing is taken to cost. Most of it is spent inside WebGPU and on the GPU, where a program
 * cannot tell it from its own work, so these are bounds on what docs/performance.md measured. */
#ifndef LAP_TIMELINE_PRICES_H
#define LAP_TIMELINE_PRICES_H

#include "timeline/frame.h"

typedef struct lap_prices {
    int64_t stamp_ns, readback_ns;
} lap_prices;

/* `cheap_stamps` is the device's, from its gpulap_info. */
lap_prices lap_low_prices(bool cheap_stamps);
lap_prices lap_high_prices(bool cheap_stamps);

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
static inline bool lap_could_distort(const gpulap_info *info, double inner_stamps,
                                     double frame_ns) {
    double cost_ns = inner_stamps * (double)lap_high_prices(info->cheap_stamps).stamp_ns;
    return cost_ns > 0 && cost_ns > 0.03 * (frame_ns - cost_ns);
}

#endif
