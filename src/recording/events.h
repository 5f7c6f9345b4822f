/* Frames as Trace Event JSON, one event a line. */
#ifndef LAP_RECORDING_EVENTS_H
#define LAP_RECORDING_EVENTS_H

#include "recording/lanes.h"
#include "recording/plan_events.h"

#include <gpulap/summary.h>

typedef struct lap_placement {
    lap_interval interval;
    uint32_t span, lane;
} lap_placement;

typedef struct lap_events {
    const gpulap_allocator *allocator;
    uint32_t part;
    gpulap_info written; /* As the recording last stated it. */
    lap_lanes lanes;
    lap_written_plans plans;
    lap_entry_set *entries; /* Those that are written. A recording's parts share it. */
    LAP_ARRAY(lap_placement) placements;
    lap_output output;
} lap_events;

/* Part 0 opens the list. The program may be NULL. */
void lap_put_header(lap_events *events, const gpulap_info *info, const char *program);
void lap_put_frame(lap_events *events, const lap_frame *frame, const gpulap_info *info);
/* For a change that no frame follows. */
void lap_put_state(lap_events *events, const gpulap_info *info);
void lap_put_end(lap_events *events, const gpulap_info *info, bool closes_list);

#endif
