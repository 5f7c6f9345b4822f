/* The history as pgpu stats --json gives it: by day, with the stopped jobs and the benches. */
#ifndef LAP_CLI_QUEUE_PGPU_STATS_H
#define LAP_CLI_QUEUE_PGPU_STATS_H

#include "base/error.h"

/* Of the jobs that ended on that GPU since then. Counts the lines that it cannot understand. */
bool lap_print_pgpu_stats(unsigned gpu, int64_t since_unix_ms, uint64_t *damaged,
                          gpulap_error *error);

#endif
