/* Runs the commands round after round, until there is a reason to stop. */
#ifndef LAP_CLI_BENCH_ROUNDS_H
#define LAP_CLI_BENCH_ROUNDS_H

#include "cli/bench/sweep.h"
#include "cli/compare/output.h"

typedef struct lap_bench {
    const lap_bench_options *options;
    lap_contenders contenders;
    lap_evidence *evidence;
    size_t first_side; /* The contenders' follow any baseline's. */
    lap_pairs pairs;
    int64_t checking_ns; /* What the check of outputs took, or 0. */

    size_t rounds; /* Whole ones. Each side has a run for each, until a sweep drops it. */
    lap_bench_ending ending;
    int64_t elapsed_ns;
    int interruption; /* A signal, or 0. */
} lap_bench;

/* Blocks, and fills in the second group of fields. Complains on failure. */
bool lap_run_rounds(lap_bench *bench);

#endif
