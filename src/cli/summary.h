/* Reading a recording's file, and printing its summary. */
#ifndef LAP_CLI_SUMMARY_H
#define LAP_CLI_SUMMARY_H

#include "report/report.h"

#include <stdio.h>

/* Returns false when out of memory. Write errors are left on the file. */
typedef bool (*lap_report_printer)(FILE *file, const lap_report *report);

bool lap_print_table(FILE *file, const lap_report *report);
bool lap_print_json(FILE *file, const lap_report *report);
/* Its findings go to standard error. */
bool lap_print_csv(FILE *file, const lap_report *report);

/* Reads the recording, "-" being standard input, and prints it or complains. Returns which. */
bool lap_report_on(const char *path, lap_report_printer print, FILE *output);

/* The same with each part's history. */
bool lap_report_with_frames(const char *path, lap_report_printer print, FILE *output);

#endif
