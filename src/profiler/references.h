/* Reference frames are stamped only where each submit's work begins and ends, so they show how long
 * a frame takes without the stamps inside it. With encoder stamps, a bracket around the submit does
 * that. Without, its first and last pass keep their stamps, and which is last must be foreseen. */
#ifndef LAP_REFERENCES_H
#define LAP_REFERENCES_H

#include "timeline/frame.h"

/* An encoder's passes, and its place in its submit. */
typedef struct lap_encoder_shape {
    uint32_t passes; /* Compute and render passes, not copies. */
    bool first, last;
} lap_encoder_shape;

/* A batch's part in this. */
typedef struct lap_thinning {
    bool on;          /* It was begun in a reference frame. */
    uint32_t ordinal; /* Among the encoders begun in its frame. */
    uint32_t passes;  /* Begun so far. */
    lap_encoder_shape foreseen;
} lap_thinning;

#endif
