/* What a command graph tells the profiler, besides its scopes. One thread for each encoder. */
#ifndef LAP_GRAPH_HOOKS_H
#define LAP_GRAPH_HOOKS_H

#include "plan/run.h"
#include "profiler/hooks.h"

/* What the scopes of this encoder get. */
typedef struct lap_stamping {
    gpulap_reason reason; /* GPULAP_MEASURED if its passes are stamped. */
    bool in_pass;         /* If so, whether work inside them can be too. */
} lap_stamping;

/* Opens the graph's group. Until it ends, the encoder takes no more than this many stamps. */
lap_stamping lap_begin_graph(gpulap_profiler *profiler, void *encoder, const char *id,
                             uint32_t most_stamps);

/* Says that the scope just begun, if it was recorded, is this node. Returns whether it has stamps.
 */
bool lap_mark_node(gpulap_profiler *profiler, void *encoder, uint32_t node);

/* Says that so many of its passes came of a split, which a reference frame will not make. They
 * would keep the profiler from foreseeing such a frame's last pass. */
void lap_discount_passes(gpulap_profiler *profiler, void *encoder, uint32_t count);

/* Ends the group. Unless the run is NULL, it goes with the encoder's frame. */
void lap_end_graph(gpulap_profiler *profiler, void *encoder, const lap_graph_run *run,
                   lap_node_times nodes);

#endif
