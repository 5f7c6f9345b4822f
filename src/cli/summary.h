/* Reading a recording's file, and printing its summary. */
#ifndef LAP_CLI_SUMMARY_H
#define LAP_CLI_SUMMARY_H

#include "report/report.h"

#include <stdio.h>

/* Zeroed but for the path, it asks for the usual report. */
typedef struct lap_report_request {
    const char *path; /* Of the recording. "-" is standard input. */
    bool with_frames; /* Each part's history, for the panels. */
    bool omits_source, lists_all;
    const char *row; /* For lap_print_row. */
    bool is_new;     /* The recording was just made, so a page's note on source names it too. */
} lap_report_request;

/* Returns false, having complained, if it cannot. Write errors are left on the file. */
typedef bool lap_report_printer(FILE *file, const lap_report *report,
                                const lap_report_request *request);

/* The CSV's findings go to standard error. Only the row's needs the request. */
lap_report_printer lap_print_table, lap_print_row, lap_print_json, lap_print_csv;

/* Reads the recording, and prints it or complains. Returns which. */
bool lap_report_on(const lap_report_request *request, lap_report_printer *print, FILE *output);

#endif
