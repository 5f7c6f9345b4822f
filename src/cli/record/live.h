/* The refreshing table. In a terminal it keeps to the bottom rows, and the program's own output
 * scrolls above it. Elsewhere it is printed again and again. */
#ifndef LAP_RECORD_LIVE_H
#define LAP_RECORD_LIVE_H

#include "cli/record/channels.h"

/* Starts empty when zeroed. */
typedef struct lap_live {
    int64_t due_ns;
    int rows, screen_rows; /* Set aside, and in all. */
} lap_live;

/* Draws on standard error, if it is time to. */
void lap_refresh_live(lap_live *live, lap_channels *channels);

/* Gives the rows back. */
void lap_clear_live(lap_live *live);

#endif
