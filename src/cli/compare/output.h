/* An outcome, in each form that it is printed in. */
#ifndef LAP_COMPARE_OUTPUT_H
#define LAP_COMPARE_OUTPUT_H

#include "cli/compare/options.h"

/* Why a bench stopped. */
typedef enum lap_ending {
    LAP_NO_BENCH,
    LAP_ENDED_TIGHT,
    LAP_ENDED_UNRESOLVED,
    LAP_ENDED_DECIDED,
    LAP_ENDED_TIME,
    LAP_ENDED_ROUNDS,
    LAP_ENDED_DISTURBED,
    LAP_ENDED_INTERRUPTED
} lap_ending;

typedef struct lap_result {
    const lap_outcome *outcome;
    lap_ending ending;
    int64_t elapsed_ns; /* Of the bench, without its waits in the queue. */
} lap_result;

/* Write errors are left on the file. */
void lap_print_verdict_table(FILE *file, const lap_result *result);
void lap_print_verdict_markdown(FILE *file, const lap_result *result);
void lap_print_verdict_json(FILE *file, const lap_result *result);
void lap_print_verdict_page(FILE *file, const lap_result *result);

/* Prints what the options ask for, and returns the exit status. */
int lap_present(const lap_result *result, const lap_judging *judging);

#endif
