/* One recorded run of a command, in a process group of its own. */
#ifndef LAP_CLI_BENCH_TRIAL_H
#define LAP_CLI_BENCH_TRIAL_H

#include "cli/bench/options.h"

#include <limits.h>
#include <signal.h>

typedef struct lap_trials {
    const lap_bench_options *options;
    char folder[PATH_MAX], recording[PATH_MAX], log[PATH_MAX];
    sigset_t watched, before;
    int interruption; /* The first signal that asked the bench to end, or 0. */
    pid_t recorder;
    int status; /* Of the latest, as waitpid gives it. */
} lap_trials;

/* From here until they are closed, signals are heard only by the calls below. Those that return
 * false, but for lap_trial_ended, have complained. */
bool lap_open_trials(lap_trials *trials, const lap_bench_options *options);
void lap_close_trials(lap_trials *trials);

bool lap_start_trial(lap_trials *trials, char *command);

/* Waits for under a second. When it has ended, so has everything in its group. */
bool lap_trial_ended(lap_trials *trials, int64_t timeout_ns);

/* Blocks until it has ended. What it had recorded stays. */
void lap_end_trial(lap_trials *trials);

/* Prints the end of what the latest one printed. */
void lap_show_trial_log(const lap_trials *trials);

#endif
