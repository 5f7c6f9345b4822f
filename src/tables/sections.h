/* The larger sections of the report for people. */
#ifndef LAP_TABLES_SECTIONS_H
#define LAP_TABLES_SECTIONS_H

#include "report/report.h"
#include "tables/ranking.h"

/* What one part's sections share. */
typedef struct lap_table {
    const gpulap_summary *summary;
    lap_ranking ranking;
    bool folds; /* Long tails. */
} lap_table;

/* The device, the frames, the frame time, and what it includes. */
void lap_put_headline(lap_output *output, const lap_report *report, size_t part);

/* Scopes, frame figures, counters and builds. */
void lap_put_rows(lap_output *output, const lap_table *table);

/* Each of these puts nothing if it has nothing to say. Those that can fold a tail return whether
 * they did. */
bool lap_put_kernels(lap_output *output, const lap_table *table);
void lap_put_works(lap_output *output, const lap_table *table);
bool lap_put_memory(lap_output *output, const lap_table *table);
void lap_put_start_up(lap_output *output, const gpulap_summary *summary);
bool lap_put_hitches(lap_output *output, const lap_table *table);

#endif
