/* Some drivers, such as Mali's, stamp the begin of every pass at the start of its command buffer.
 * Only the ends then tell how long each took. */
#ifndef LAP_TIMELINE_SHARED_BEGINS_H
#define LAP_TIMELINE_SHARED_BEGINS_H

#include "timeline/frame.h"

/* Starts when zeroed. */
typedef struct lap_shared_begins {
    bool found;
    bool seen_apart;       /* Two passes of one encoder have begun on different ticks. */
    uint32_t alike;        /* Encoders whose passes all began on one. */
    gpulap_span last_pass; /* Of the encoder before, as it was stamped. */
} lap_shared_begins;

/* Takes one encoder's spans, once they have times. On such a driver, makes laps of its passes. */
void lap_unshare_begins(lap_shared_begins *begins, gpulap_span *spans, size_t count,
                        int64_t step_ns);

#endif
