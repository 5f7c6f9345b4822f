/* What a pass or a dispatch ran, as TypeScript has told of it. */
#ifndef LAP_WEB_SETUPS_H
#define LAP_WEB_SETUPS_H

#include "timeline/workload.h"
#include "watch/guess.h"

/* TypeScript keeps it for all passes that are alike, and frees it. */
typedef struct lap_web_setup {
    const lap_entry *entry;
    lap_guess name; /* For a pass that has no label. */
} lap_web_setup;

/* The amounts that were last set, with this setup, which may be NULL. It lasts until the next. */
const lap_workload *lap_web_workload(const lap_web_setup *setup);

#endif
