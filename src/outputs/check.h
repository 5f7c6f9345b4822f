/* Says whether two checking runs gave the same outputs. */
#ifndef LAP_OUTPUTS_CHECK_H
#define LAP_OUTPUTS_CHECK_H

#include "outputs/difference.h"

/* `frames` is 0 for runs that ended by themselves. Otherwise gpulap ended each some time after that
 * many frames, and the old run's later outputs are left out. Blocks while it reads the files. */
lap_output_result lap_check_output_runs(const lap_output_run *old, const lap_output_run *new,
                                        uint64_t frames, lap_output_rules rules);

/* Makes the result unchecked unless the old side repeats its own outputs. `repeat` is the check of
 * its second run against its first. */
void lap_heed_repeat(lap_output_result *result, const lap_output_result *repeat);

#endif
