/* Boils a recording down to one run. */
#ifndef LAP_DIGEST_H
#define LAP_DIGEST_H

#include "compare/evidence.h"
#include "reader/reader.h"

/* Adds the run to the side, or fails with the cause in *error. One part gives the frame time, and
 * each other that has a frame becomes a group. */
bool lap_digest(lap_evidence *evidence, lap_side *side, FILE *recording, gpulap_error *error);

/* The same in steps, for frames from anywhere. The first gives NULL when out of memory, the second
 * is a lap_frame_handler, and the last frees the digestion. */
typedef struct lap_digestion lap_digestion;
lap_digestion *lap_begin_digestion(void);
void lap_digest_frame(void *digestion, size_t number, const lap_frame *frame);
bool lap_end_digestion(lap_digestion *all, const lap_recording *recording, lap_evidence *evidence,
                       lap_side *side, gpulap_error *error);

#endif
