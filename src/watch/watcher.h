/* What is noted of a watched program's calls, whichever API it makes them to. Any thread. */
#ifndef LAP_WATCH_WATCHER_H
#define LAP_WATCH_WATCHER_H

#include "watch/framing.h"

typedef struct lap_work_counts {
    uint32_t passes, dispatches, draws; /* Copies are not passes here. */
    uint32_t uncounted_draws;           /* Multi-draws whose count is in a buffer. */
} lap_work_counts;

static inline lap_work_counts lap_add_work_counts(lap_work_counts first, lap_work_counts second) {
    return (lap_work_counts){first.passes + second.passes, first.dispatches + second.dispatches,
                             first.draws + second.draws,
                             first.uncounted_draws + second.uncounted_draws};
}

/* Zero it, and start its framing. */
typedef struct lap_watcher {
    lap_framing framing;
    _Atomic bool has_passes; /* Some were submitted. */
} lap_watcher;

/* Before a call that is shown on the CPU track. The scope is for lap_end_cpu_scope, and has no name
 * if the call is not worth keeping. */
gpulap_cpu_scope lap_watcher_begin_call(lap_watcher *watcher, const char *name,
                                        gpulap_activity activity);

/* Adds to a counter of the open frame. Zero makes no counter. */
void lap_watcher_count(lap_watcher *watcher, const char *name, double amount);

/* Before a submit of this work; lap_framing_saw_submit comes after. Returns whether these are the
 * first passes, which end the program's set-up. */
bool lap_watcher_count_work(lap_watcher *watcher, lap_work_counts counts);

#endif
