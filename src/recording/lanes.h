/* Trace viewers drop events that partly overlap on one thread, so such events get lanes apart. */
#ifndef LAP_RECORDING_LANES_H
#define LAP_RECORDING_LANES_H

#include "timeline/frame.h"

/* The GPU queue or CPU thread that a lane shows. */
typedef struct lap_lane_owner {
    bool on_gpu;
    uint32_t number;
} lap_lane_owner;

typedef struct lap_trace_lane {
    lap_lane_owner owner;
    uint32_t depth;
    int64_t latest_begin;
    int64_t open_ends[LAP_MAX_DEPTH + 1]; /* Of the events that are open, outermost first. */
} lap_trace_lane;

/* Starts empty when zeroed. */
typedef struct lap_lanes {
    lap_trace_lane recent[64]; /* When all are in use, the oldest is closed for good. */
    uint32_t opened;
} lap_lanes;

/* A lane, numbered from 1, on which the interval nests or follows. Packs best when intervals come
 * in order of beginning, longest first. A number above the previous `opened` is a new lane. */
uint32_t lap_choose_lane(lap_lanes *lanes, lap_lane_owner owner, lap_interval interval);

#endif
