/* A report as text, for people and for spreadsheets. Write errors are left on the file. */
#ifndef LAP_TABLES_H
#define LAP_TABLES_H

#include "report/report.h"

#include <stdio.h>

void lap_print_table(FILE *file, const lap_report *report);
void lap_print_csv(FILE *file, const lap_report *report);

#endif
