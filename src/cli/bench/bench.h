/* gpulap bench: records contenders in interleaved rounds, and judges them. */
#ifndef LAP_CLI_BENCH_BENCH_H
#define LAP_CLI_BENCH_BENCH_H

#include "cli/bench/rounds.h"

/* Start with it zeroed but for its options, and free it whatever happens. These two return the exit
 * status, having complained of any failure. The first only lists the contenders. */
int lap_plan_bench(lap_bench *bench);
int lap_run_bench(lap_bench *bench);

void lap_bench_free(lap_bench *bench);

#endif
