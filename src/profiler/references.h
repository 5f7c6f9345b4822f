/* Reference frames are stamped only where each submit's work begins and ends, so they show how long
 * a frame takes without the stamps inside it. With encoder stamps, a bracket around the submit does
 * that. Without, its first and last pass keep their stamps, and which is last must be foreseen. */
#ifndef LAP_REFERENCES_H
#define LAP_REFERENCES_H

#include "timeline/frame.h"

#include <gpulap/profiler.h>
#include <stdatomic.h>

enum {
    LAP_SHAPED_ENCODERS = 256
};

/* An encoder's passes, and its place in its submit. */
typedef struct lap_encoder_shape {
    uint32_t passes; /* Compute and render passes, not copies. */
    bool first, last;
} lap_encoder_shape;

/* A batch's part in this. */
typedef struct lap_thinning {
    bool on;          /* It was begun in a reference frame. */
    uint64_t frame;   /* In which it was begun. */
    uint32_t ordinal; /* Among the encoders begun in its frame. */
    uint32_t passes;  /* Begun so far. */
    lap_encoder_shape foreseen;
} lap_thinning;

typedef struct lap_references {
    bool open;                   /* The open frame is one. */
    _Atomic int demand;          /* Above 0 while stamps could add much to most recent frames. */
    uint64_t turn, pick, random; /* One frame is picked from each block of those that are timed. */
    uint32_t begun;              /* Encoders, in the open frame. */
    /* The frame in which the last that it submitted was begun, plus 1; and whether another was not.
     */
    uint64_t source;
    bool mixed;
    uint32_t usual_encoders; /* Begun in the last timed frame. */
    bool changed;            /* Some encoder of the open frame had a new shape. */
    uint32_t steady_frames;
    lap_encoder_shape shapes[LAP_SHAPED_ENCODERS]; /* By ordinal. */
} lap_references;

struct lap_batch;

/* These three need the profiler's lock. The first comes as each timed frame opens. */
void lap_choose_reference(gpulap_profiler *profiler);
void lap_thin_batch(gpulap_profiler *profiler, struct lap_batch *batch);
/* Learns the shapes of a submit's batches. Returns false if its first or last pass lacks stamps. */
bool lap_learn_shapes(gpulap_profiler *profiler, const struct lap_batch *batches);

/* Whether the pass that was last begun goes without stamps. */
static inline bool lap_is_inner_pass(const lap_thinning *thinning) {
    return thinning->on && !(thinning->foreseen.first && thinning->passes == 1) &&
           !(thinning->foreseen.last && thinning->passes >= thinning->foreseen.passes);
}

/* For each frame with its totals, as it is delivered. */
void lap_weigh_stamps(gpulap_profiler *profiler, const lap_frame *frame);

#endif
