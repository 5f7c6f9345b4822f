/* What a row ran, and its rates, in words. */
#ifndef LAP_TABLES_WORK_WORDS_H
#define LAP_TABLES_WORK_WORDS_H

#include "inspector/inspector.h"

typedef struct lap_work_words {
    char text[160];
} lap_work_words;

/* Such as 1,048,576, whatever the locale; or "unknown" for GPULAP_NO_COUNT. */
lap_amount lap_describe_count(int64_t count);

/* Such as "1,024 draws", or "unknown triangles". `things` is the plural. */
lap_work_words lap_describe_counted(int64_t count, const char *things);

/* Such as 38.1%, or ~38.1% for an estimate; a dash for NaN. */
lap_amount lap_describe_share(double share, bool estimate);

/* Such as "12.5 ps an invocation". Empty if there is no such figure. */
lap_work_words lap_describe_time_for_each(const lap_rates *rates);

/* Such as "2.61 TB/s, 91% of a copy's". Empty if it is withheld. */
lap_work_words lap_describe_traffic(const lap_rates *rates);

/* How to get the device's bandwidth measured. Empty where the program's kind has no way. */
const char *lap_bandwidth_advice(const gpulap_info *info);

static inline bool lap_disturbs_work(const gpulap_scope_summary *scope) {
    return scope->source == GPULAP_SOURCE_IN_PASS_STAMPS ||
           scope->source == GPULAP_SOURCE_SPLIT_PASS;
}

/* Its name, and its shader's if that adds something. */
typedef struct lap_row_title {
    char text[3 * LAP_MAX_NAME_BYTES + 16]; /* With room for one more name. */
} lap_row_title;
lap_row_title lap_title_of(const gpulap_scope_summary *scope);

#endif
