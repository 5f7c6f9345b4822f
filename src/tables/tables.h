/* A report as text, for people and for spreadsheets. The caller flushes the output. */
#ifndef LAP_TABLES_TABLES_H
#define LAP_TABLES_TABLES_H

#include "base/output.h"
#include "report/report.h"

void lap_put_table(lap_output *output, const lap_report *report);

/* Findings have no place in CSV. Each goes to `take_note` after its part's rows. */
void lap_put_csv(lap_output *output, const lap_report *report,
                 void (*take_note)(lap_output *output, const char *message));

#endif
