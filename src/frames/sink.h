/* Where finished frames go. */
#ifndef LAP_SINK_H
#define LAP_SINK_H

#include "timeline/frame.h"

/* The first two operations are called by one thread at a time, with no lock held. The second and
 * third may be NULL. */
typedef struct lap_sink {
    /* Gets each frame, in order. Both arguments last until it returns. */
    void (*add)(void *user, const lap_frame *frame, const gpulap_info *info);
    /* Says that no frame is outstanding, so that the run may end here. `last` says that it does. */
    void (*settle)(void *user, const gpulap_info *info, bool last);
    /* Tells of graph runs that no frame will bring. Any thread, perhaps with the frames' lock. */
    void (*drop_runs)(void *user, const lap_graph_runs *runs, gpulap_reason reason);
    void *user;
} lap_sink;

#endif
