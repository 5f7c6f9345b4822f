/* Reads the metadata events: each part's header, state and end, and the program's exit. */
#ifndef LAP_READER_PART_READER_H
#define LAP_READER_PART_READER_H

#include "reader/members.h"
#include "reader/reader.h"

/* A zeroed part for the event's process, or NULL on failure. */
lap_part *lap_add_part(lap_recording *recording, const lap_members *in);

/* The part of the event's process. On failure it is the first, which there must be. */
lap_part *lap_part_of_event(lap_recording *recording, const lap_members *in);

/* It skips an event that it does not know. A part that ends `within_frame` is not complete. */
void lap_read_metadata(lap_recording *recording, const lap_members *in, bool within_frame);

#endif
