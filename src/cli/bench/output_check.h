/* The checking runs of a bench, which compare the commands' outputs and are not timed. */
#ifndef LAP_CLI_BENCH_OUTPUT_CHECK_H
#define LAP_CLI_BENCH_OUTPUT_CHECK_H

#include "cli/bench/rounds.h"

/* If the options ask for a check, fills in the `outputs` of each side that is judged against
 * another. A command that fails is left unchecked, for the timed rounds to report. Blocks. Returns
 * false, with a complaint, if the bench cannot go on. */
bool lap_check_outputs(lap_bench *bench);

/* After the timed rounds. If a value of a sweep failed only in its checking run, the others are
 * judged against it but were not checked against it, and so become unchecked. */
void lap_review_output_checks(lap_bench *bench);

#endif
