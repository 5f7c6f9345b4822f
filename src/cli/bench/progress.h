/* A bar on standard error, if that is a terminal. */
#ifndef LAP_CLI_BENCH_PROGRESS_H
#define LAP_CLI_BENCH_PROGRESS_H

#include <stdbool.h>

typedef struct lap_progress {
    bool wanted, drawn;
} lap_progress;

/* `share` is how much of the most that it can take has gone. The text is gpulap's own. */
void lap_show_progress(lap_progress *progress, double share, const char *text);
void lap_clear_progress(lap_progress *progress);

#endif
