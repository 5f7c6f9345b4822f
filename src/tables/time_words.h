/* Times that may be missing, or known only within bounds. */
#ifndef LAP_TABLES_TIME_WORDS_H
#define LAP_TABLES_TIME_WORDS_H

#include <gpulap/inspector.h>

typedef struct lap_time_words {
    char text[128];
} lap_time_words;

/* Such as 1.20 ms, ~1.20 ms, ≤ 100 µs or 1.10–1.30 ms; a dash if it is missing. */
lap_time_words lap_describe_time(gpulap_time time);

/* Its bounds alone, which it may have without a value. */
lap_time_words lap_describe_bounds(gpulap_time time);

/* Such as "mean 1.20 ms (95%: 1.10–1.30 ms)". */
lap_time_words lap_describe_mean(gpulap_time mean);

#endif
