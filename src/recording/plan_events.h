/* A graph's runs as events. Its plan is written before the first, and again only if it changes. */
#ifndef LAP_RECORDING_PLAN_EVENTS_H
#define LAP_RECORDING_PLAN_EVENTS_H

#include "base/output.h"
#include "plan/run.h"
#include "recording/format.h"

/* Starts empty when zeroed. */
typedef struct lap_written_plans {
    uint64_t shapes[LAP_PLAN_SLOTS];
    size_t count;
} lap_written_plans;

void lap_put_run(lap_output *out, lap_written_plans *written, const lap_graph_run *run);

#endif
