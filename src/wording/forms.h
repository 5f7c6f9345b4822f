/* A comparison's outcome, in each form that it is shown in. The caller flushes the output. */
#ifndef LAP_WORDING_FORMS_H
#define LAP_WORDING_FORMS_H

#include "base/json.h"
#include "compare/ranking.h"

/* Why a bench stopped. */
typedef enum lap_bench_ending {
    LAP_NO_BENCH,
    LAP_ENDED_TIGHT,
    LAP_ENDED_UNRESOLVED,
    LAP_ENDED_DECIDED,
    LAP_ENDED_RANKED,
    LAP_ENDED_TIME,
    LAP_ENDED_ROUNDS,
    LAP_ENDED_DISTURBED,
    LAP_ENDED_INTERRUPTED
} lap_bench_ending;

typedef struct lap_verdict_report {
    const lap_outcome *outcome;
    lap_bench_ending ending;
    int64_t elapsed_ns;  /* Of the bench's rounds, without its waits in the queue. */
    int64_t checking_ns; /* Of the checking runs before them, or 0. */
    int64_t max_time_ns;
    const lap_ranking *ranking; /* NULL unless it was a sweep of one command. */
} lap_verdict_report;

void lap_put_verdict_table(lap_output *output, const lap_verdict_report *result);
void lap_put_verdict_markdown(lap_output *output, const lap_verdict_report *result);

/* Adds the members of `gpulap compare --json` to an open document. */
void lap_json_verdicts(lap_json *json, const lap_verdict_report *result);

typedef struct lap_page_result {
    bool whole; /* False when out of memory. */
    bool holds_source;
} lap_page_result;

/* Adds those, and what the page needs to draw them. */
lap_page_result lap_json_verdict_page(lap_json *json, const lap_verdict_report *result,
                                      bool omits_source);

#endif
