/* A recording's summary, and the forms that it is printed in. */
#ifndef LAP_CLI_REPORT_H
#define LAP_CLI_REPORT_H

#include "tables/tables.h"

#include <stdio.h>

/* Write errors are left on the file. */
typedef void (*lap_report_printer)(FILE *file, const lap_report *report);
void lap_print_json(FILE *file, const lap_report *report);

/* Reads the recording, "-" being standard input, and prints it or complains. Returns which. */
bool lap_report_on(const char *path, lap_report_printer print, FILE *output);

/* The same with each part's history, for a printer that returns false when out of memory. */
typedef bool (*lap_frames_printer)(FILE *file, const lap_report *report);
bool lap_report_with_frames(const char *path, lap_frames_printer print, FILE *output);

#endif
