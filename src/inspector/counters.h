/* Counters, of frames and of graphs. */
#ifndef LAP_INSPECTOR_COUNTERS_H
#define LAP_INSPECTOR_COUNTERS_H

#include "base/names.h"
#include "inspector/tallies.h"

typedef struct lap_counter_row {
    const char *name;
    lap_series series;
    lap_tallies tallies; /* Which frames had it. A graph's counters keep none. */
} lap_counter_row;
typedef LAP_ARRAY(lap_counter_row) lap_counter_rows;

/* The search goes on from *at, since counters mostly come in the same order. The name is interned.
 * NULL when out of memory. */
lap_counter_row *lap_counter_row_of(lap_counter_rows *rows, const char *name, size_t *at,
                                    lap_sampling *sampling);
void lap_free_counter_rows(lap_counter_rows *rows, const gpulap_allocator *allocator);

gpulap_counter_summary lap_summarise_counter(const lap_counter_row *row, lap_sampling *sampling);

/* A recording has a graph's counters among the frame's, as "graph/name". Where that is too long,
 * the two are cut apart, so that the counter still leads back to its graph. */
typedef struct lap_counter_name {
    char text[LAP_MAX_NAME_BYTES + 1];
} lap_counter_name;
lap_counter_name lap_name_counter(const char *graph, const char *name);
/* The name within such a name, or NULL if it is not this graph's. */
const char *lap_counter_of(const char *graph, const char *whole);

#endif
