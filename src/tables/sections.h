/* The larger sections of the report for people. */
#ifndef LAP_TABLES_SECTIONS_H
#define LAP_TABLES_SECTIONS_H

#include "report/report.h"

/* The device, the frames, the frame time, and what it includes. */
void lap_put_headline(lap_output *output, const lap_part_report *report);

/* Scopes, frame figures and counters, in one grid. */
void lap_put_rows(lap_output *output, const gpulap_summary *summary);

#endif
