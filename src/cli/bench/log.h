/* What the latest trial printed, for when it has failed. */
#ifndef LAP_CLI_BENCH_LOG_H
#define LAP_CLI_BENCH_LOG_H

#include "cli/bench/trial.h"

/* Prints the end of it to standard error. */
void lap_show_trial_log(lap_trials *trials);

/* The line near its end that most likely says what went wrong. Empty if it printed nothing. */
lap_words lap_error_in_trial_log(lap_trials *trials);

#endif
