/* A bracket is a stamp before a submit's command buffers and one after, each in a command buffer of
 * gpulap's own. It gives frame time where passes have no stamps: in a reference frame, and where
 * the program submits work that it did not encode through gpulap. Such work can also hide in an
 * encoder that gpulap knows, so brackets now and then probe for it. */
#ifndef LAP_BRACKETS_H
#define LAP_BRACKETS_H

#include "profiler/batch.h"

/* Why a submit is bracketed, from the weakest reason to the strongest. */
typedef enum lap_bracket_use {
    LAP_NO_BRACKET,
    LAP_BRACKET_TO_PROBE,
    LAP_BRACKET_FOR_UNSEEN, /* Some command buffer is unknown to gpulap. */
    LAP_BRACKET_FOR_REFERENCE
} lap_bracket_use;

typedef LAP_ARRAY(void *) lap_commands;

typedef struct lap_bracketing {
    _Atomic int suspicion; /* For so many more probed frames that find nothing, each is probed. */
    bool confirmed;        /* A second probe found work, within that time. For the deliverer. */
    _Atomic bool probes;   /* The open frame's submits are probed. */
    /* These two are under the profiler's lock. */
    uint64_t frames; /* Timed so far. */
    lap_commands spare;
} lap_bracketing;

typedef struct lap_bracket {
    lap_batch *batch;      /* With one span, to be added to the submit's batches. */
    lap_commands commands; /* The program's, between gpulap's two. */
} lap_bracket;

/* No browser can, and saying so here keeps brackets out of its module. */
static inline bool lap_can_bracket(const lap_backend *backend) {
    return !LAP_IN_BROWSER && (backend->encoder_stamps || backend->stamps_by_empty_pass);
}

/* As each timed frame opens, with the profiler's lock. */
void lap_choose_probe(gpulap_profiler *profiler);

/* Without the lock. Returns false if there is none to be had. Otherwise submit its commands in
 * place of the program's, and then release it; that leaves its batch to the caller. */
bool lap_make_bracket(gpulap_profiler *profiler, lap_bracket *bracket, size_t count,
                      const void *commands, bool holds_unseen);
void lap_release_bracket(gpulap_profiler *profiler, lap_bracket *bracket);

/* Before a frame's totals are found: takes its brackets out, unless they add to what its passes
 * show. `use` is the strongest among its submits. A frame that should have had some gets no time.
 */
void lap_review_brackets(gpulap_profiler *profiler, lap_frame *frame, lap_bracket_use use);

#endif
