/* Boils a recording's frames down to one run. */
#ifndef LAP_COMPARE_DIGEST_H
#define LAP_COMPARE_DIGEST_H

#include "compare/evidence.h"
#include "reader/reader.h"

typedef struct lap_digestion lap_digestion;

/* NULL when out of memory. */
lap_digestion *lap_begin_digestion(void);

/* A lap_frame_handler. Give it each frame of each part in order, from anywhere. */
void lap_digest_frame(void *digestion, size_t number, const lap_frame *frame);

/* Adds the run to the side, or fails with the cause in *error. One part gives the frame time, and
 * each other that has a frame becomes a group. Frees the digestion, and does no more than that if
 * the recording is NULL. */
bool lap_end_digestion(lap_digestion *all, const lap_recording *recording, lap_evidence *evidence,
                       lap_side *side, gpulap_error *error);

#endif
