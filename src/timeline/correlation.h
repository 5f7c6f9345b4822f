/* Relates the GPU's clock to the CPU's. Work begins after its submit and ends before it is seen
 * done, so each submit bounds the offset, and submits close in time narrow it together. */
#ifndef LAP_TIMELINE_CORRELATION_H
#define LAP_TIMELINE_CORRELATION_H

#include "timeline/frame.h"

/* Starts empty when zeroed. */
typedef struct lap_correlation {
    bool stored;
    lap_interval offset;
    int64_t oldest_ns, latest_ns; /* Of the completions behind it. */
} lap_correlation;

/* `cpu` runs from the submit until it was seen done, and `gpu` from its first stamp to its last. */
gpulap_clock_offset lap_correlate(lap_correlation *correlation, lap_interval cpu, lap_interval gpu);

#endif
