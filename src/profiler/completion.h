/* The side of gpulap_completion that backends and the profiler use. */
#ifndef LAP_COMPLETION_H
#define LAP_COMPLETION_H

#include "profiler/backend.h"
#include "timeline/frame.h"

#include <gpulap/completion.h>

/* Owns the backend from here on, even on failure. */
gpulap_completion *lap_completion_create(lap_backend *backend, gpulap_completion_options options,
                                         gpulap_error *error);

/* Makes it a profiler's, so that gpulap_completion_destroy leaves it alone. */
void lap_completion_lend(gpulap_completion *completion, bool lent);

/* Returns whether the queue is empty. */
bool lap_completion_poll(gpulap_completion *completion);

/* Whether any ticket or callback is outstanding. */
bool lap_completion_needs_polls(gpulap_completion *completion);

/* Runs the remaining callbacks, and refuses more. No other call may be in progress. */
void lap_completion_close(gpulap_completion *completion);

/* Takes in the answers that have come, without polling, from a device known to be alive. */
void lap_completion_catch_up(gpulap_completion *completion);

/* Asks the device. Hold no lock. */
bool lap_completion_device_alive(gpulap_completion *completion);
bool lap_completion_device_lost(const gpulap_completion *completion);
/* What that reads. It lasts as long as the completion. */
const _Atomic bool *lap_completion_lost_flag(const gpulap_completion *completion);

/* Does not poll. For a done ticket, *finished gets the backend times at which it was last seen
 * pending (0 if never) and first seen done; both are 0 for a ticket too old to remember. */
gpulap_work lap_completion_peek(gpulap_completion *completion, gpulap_ticket ticket,
                                lap_interval *finished);

/* A keen wait spins for longer, to see the finish sooner. */
gpulap_work lap_completion_wait(gpulap_completion *completion, gpulap_ticket ticket,
                                int64_t timeout_ns, bool keen);

/* The pause between the polls of a wait. Returns false, without pausing, once time is up. */
bool lap_pause(const lap_backend *backend, int64_t began_ns, int64_t timeout_ns, bool keen);

#endif
