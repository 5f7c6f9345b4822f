/* Reads back the events of plan_events.c. Only the command links it. */
#ifndef LAP_READER_PLAN_READER_H
#define LAP_READER_PLAN_READER_H

#include "plan/plan.h"
#include "reader/event_stream.h"
#include "timeline/frame.h"

/* Starts empty when zeroed. */
typedef struct lap_plan_reader {
    const gpulap_plan *plans[LAP_PLAN_SLOTS];
    bool skipped[LAP_PLAN_SLOTS]; /* Its plan has a word that only a later release knows. */
    lap_plan *unfinished;
    bool has_unknown_word; /* The unfinished plan does. */
    lap_plan_sizes sizes, filled;
} lap_plan_reader;

/* For an event of the graph category. A run is added to those of its frame, and must lie in one of
 * the spans that have come. Fills in *error on failure. */
void lap_read_graph_event(lap_plan_reader *reader, const lap_event *event, lap_graph_runs *runs,
                          size_t span_count, gpulap_error *error);

void lap_plan_reader_free(lap_plan_reader *reader);

#endif
