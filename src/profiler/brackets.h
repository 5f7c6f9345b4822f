/* Encloses a submit in a bracket (frames/probes.h), with two command buffers of gpulap's own. */
#ifndef LAP_BRACKETS_H
#define LAP_BRACKETS_H

#include "profiler/batch.h"

typedef LAP_ARRAY(void *) lap_commands;

typedef struct lap_bracket {
    lap_batch *batch;      /* With one span, to be added to the submit's batches. */
    lap_commands commands; /* The program's, between gpulap's two. */
} lap_bracket;

/* Without the lock. Returns false if there is none to be had. Otherwise submit its commands in
 * place of the program's, and then release it; that leaves its batch to the caller. */
bool lap_make_bracket(gpulap_profiler *profiler, lap_bracket *bracket, size_t count,
                      const void *commands, bool holds_unseen);
void lap_release_bracket(gpulap_profiler *profiler, lap_bracket *bracket);

#endif
