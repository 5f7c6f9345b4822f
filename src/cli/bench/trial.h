/* One recorded run of a contender. This is all that the rounds ask of the system: trial_linux.c
 * runs a shell command, and cli/node/trial.c a page or a script. */
#ifndef LAP_CLI_BENCH_TRIAL_H
#define LAP_CLI_BENCH_TRIAL_H

#include "cli/bench/progress.h"
#include "cli/bench/sweep.h"
#include "wording/words.h"

#include <stdio.h>

typedef struct lap_trials lap_trials;

/* One set at a time. Until it is closed, a signal is only noted. The options' settings say whether
 * the set is of checking runs. These two complain of a failure. */
lap_trials *lap_open_trials(const lap_bench_options *options, lap_progress *progress);
bool lap_start_trial(lap_trials *trials, const lap_contender *contender);

/* A checking run, which is not timed. It has this window in place of the options', and its program
 * writes its outputs as outputs/writer.h says. Complains of a failure. */
bool lap_start_checking_trial(lap_trials *trials, const lap_contender *contender,
                              lap_window window);

void lap_close_trials(lap_trials *trials);

/* Waits for under a second. When it has ended, so has all that it started. */
bool lap_trial_ended(lap_trials *trials, int64_t timeout_ns);

/* Blocks until it has ended. What it had recorded stays. */
void lap_end_trial(lap_trials *trials);

/* The first signal that asked the bench to end, or 0. */
int lap_trials_interruption(const lap_trials *trials);

/* The rest are about the latest trial, which has ended. */

/* If so, *how finishes a sentence about the contender. It was `cut` if lap_end_trial ended it. */
bool lap_trial_failed(lap_trials *trials, bool cut, lap_words *how);

/* A program has. A page has not, so gpulap ends it even if it was given no window. */
bool lap_trial_has_own_end(const lap_trials *trials);

/* The caller closes it. NULL if nothing was recorded. */
FILE *lap_open_trial_recording(lap_trials *trials);

/* What a checking run wrote, or NULL. The file is seekable, and outlasts later trials. It has no
 * name, and so is gone once the caller has closed it. */
FILE *lap_open_trial_outputs(lap_trials *trials);

/* Marks the side's last run with what was seen of the GPU around it. May block. */
void lap_note_trial_conditions(lap_trials *trials, lap_side *side);

/* What it printed, for the caller to close; or NULL. */
FILE *lap_open_trial_log(lap_trials *trials);

#endif
