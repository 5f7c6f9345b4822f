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

/* An encoder's part in this. */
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
    uint64_t source;             /* The frame in which its latest work was encoded, plus 1. */
    bool mixed;                  /* Some of its work was encoded in another. */
    uint32_t usual_encoders;     /* Begun in the last timed frame. */
    bool changed;                /* Some encoder of the open frame had a new shape. */
    uint32_t steady_frames;
    lap_encoder_shape shapes[LAP_SHAPED_ENCODERS]; /* By ordinal. */
} lap_references;

struct lap_frames;

/* These five need the lock. */

/* As each timed frame opens. */
void lap_choose_reference(struct lap_frames *frames);
/* How many timed frames after the open one are sure to be none. */
uint64_t lap_frames_before_reference(const struct lap_frames *frames);
/* For an encoder that is begun in a timed frame. */
lap_thinning lap_choose_thinning(struct lap_frames *frames);
/* The open frame got work that was encoded in this one. */
void lap_note_source_frame(lap_references *references, uint64_t frame);
/* At its submit. Only a device without encoder stamps needs it. */
void lap_learn_shape(lap_references *references, uint32_t ordinal, lap_encoder_shape shape);

/* Whether the pass that was last begun goes without stamps. */
static inline bool lap_is_inner_pass(const lap_thinning *thinning) {
    return thinning->on && !(thinning->foreseen.first && thinning->passes == 1) &&
           !(thinning->foreseen.last && thinning->passes >= thinning->foreseen.passes);
}

/* For each frame with its totals, as it is delivered. */
void lap_weigh_stamps(struct lap_frames *frames, const lap_frame *frame);

#endif
