/* A report as text, for people and for spreadsheets. The caller flushes the output. */
#ifndef LAP_TABLES_TABLES_H
#define LAP_TABLES_TABLES_H

#include "base/output.h"
#include "report/report.h"

/* The costliest rows come first, and long tails are folded unless the report lists all. */
void lap_put_table(lap_output *output, const lap_report *report);

/* The rows of this name in full; or if there are none, those whose names hold it. False, with
 * nothing put, if there are none of those either. */
bool lap_put_row_in_full(lap_output *output, const lap_report *report, const char *name);

/* Findings have no place in CSV. Each goes to `take_note` after its part's rows. */
void lap_put_csv(lap_output *output, const lap_report *report,
                 void (*take_note)(lap_output *output, const char *message));

#endif
