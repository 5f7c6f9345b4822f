/* A bracket is a stamp before a submit's work and one after. It gives frame time where passes have
 * no stamps: in a reference frame, and where the program submits work that it did not encode
 * through gpulap. Such work can also hide in an encoder that gpulap knows, so brackets now and then
 * probe for it. A front end makes the brackets; this chooses the probes, and reads them. */
#ifndef LAP_PROBES_H
#define LAP_PROBES_H

#include "base/platform.h"
#include "timeline/frame.h"

#include <stdatomic.h>

/* Why a submit is bracketed, from the weakest reason to the strongest. */
typedef enum lap_bracket_use {
    LAP_NO_BRACKET,
    LAP_BRACKET_TO_PROBE,
    LAP_BRACKET_FOR_UNSEEN, /* Some command buffer is unknown to gpulap. */
    LAP_BRACKET_FOR_REFERENCE
} lap_bracket_use;

typedef struct lap_probes {
    _Atomic int suspicion; /* For so many more probed frames that find nothing, each is probed. */
    bool confirmed;        /* A second probe found work, within that time. For the deliverer. */
    _Atomic bool due;      /* The open frame's submits are probed. */
    uint64_t frames;       /* Timed so far. Under the lock. */
} lap_probes;

struct lap_frames;

/* As each timed frame opens, with the lock. */
void lap_choose_probe(struct lap_frames *frames);

/* Before a frame's totals are found: takes its brackets out, unless they add to what its passes
 * show. `use` is the strongest among its submits. A frame that should have had some gets no time.
 */
void lap_review_brackets(struct lap_frames *frames, lap_frame *frame, lap_bracket_use use);

#endif
