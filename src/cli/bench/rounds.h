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

enum {
    LAP_TRIAL_TICK_NS = 100 * GPULAP_MILLISECOND /* Between looks at a run. */
};

/* A bench's clock, in nanoseconds. It stands still while the queue has the job frozen. */
int64_t lap_unfrozen_now(void);

/* How long a contender's first run, or a checking run, may take. Even a short --max-time leaves it
 * 10 s. */
int64_t lap_share_of_max_time(const lap_bench *bench);

/* Blocks, and fills in the second group of fields. Complains on failure. */
bool lap_run_rounds(lap_bench *bench);

#endif
