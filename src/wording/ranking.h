/* What every form of output says of a sweep's ranking. */
#ifndef LAP_WORDING_RANKING_H
#define LAP_WORDING_RANKING_H

#include "wording/words.h"

/* A ranking takes the place of the values' own tables, unless a gate rests on those. */
static inline bool lap_shows_pairs(const lap_verdict_report *result) {
    return !result->ranking || result->outcome->gate;
}

/* The best value, and those that cannot be told from it. */
lap_words lap_ranking_headline(const lap_verdict_report *result);

/* The device, the method and the runs. */
lap_words lap_ranking_method_text(const lap_verdict_report *result);

/* A heading, and then a row for each value. Its cells are the runs, the time, the change from the
 * best, the interval of that, and the standing. */
void lap_each_ranked_row(const lap_verdict_report *result,
                         void (*take)(void *user, const lap_verdict_row *row), void *user);

/* The notes of the values' comparisons, each kind once. */
void lap_each_ranking_note(const lap_verdict_report *result,
                           void (*take)(void *user, const char *id, const char *message),
                           void *user);

/* A sentence for each swept value that failed, where there is no ranking to list it. */
void lap_each_failure(const lap_verdict_report *result,
                      void (*take)(void *user, const char *id, const char *message), void *user);

/* Adds the members `ranking` and `failed` to an open object. */
void lap_json_ranking(lap_json *json, const lap_verdict_report *result);

#endif
