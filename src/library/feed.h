/* A profiler's frames, kept for the panels once the program has asked for their data. */
#ifndef LAP_LIBRARY_FEED_H
#define LAP_LIBRARY_FEED_H

#include "inspector/inspector.h"

typedef struct lap_feed lap_feed;

/* Each ignores a NULL feed. The first needs the lock of the inspector, which has just been given
 * the frame. */
void lap_feed_add(lap_feed *feed, const lap_inspector *inspector, const lap_frame *frame);
void lap_feed_free(lap_feed *feed);

#endif
