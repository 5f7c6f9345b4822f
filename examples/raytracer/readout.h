/* The profiler's live figures, in words for the overlay and the title. */
#ifndef DEMO_READOUT_H
#define DEMO_READOUT_H

#include <gpulap/summary.h>

/* Printable ASCII, which is all that the overlay's font has. */
typedef struct readout {
    char time[128], rate[64], device[96];
} readout;

/* The summary may be NULL, and the figures are then missing. */
readout readout_of(const gpulap_summary *live, const char *device, bool software);

#endif
