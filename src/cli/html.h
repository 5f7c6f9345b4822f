/* A report or a comparison as one page that needs nothing else. */
#ifndef LAP_CLI_HTML_H
#define LAP_CLI_HTML_H

#include "cli/summary.h"

/* Prints the page around the data that `put_members` gives. Its script draws a report or a
 * comparison, whichever that is. Complains on failure. */
bool lap_print_page_around(FILE *file, void (*put_members)(lap_json *json, void *user), void *user);

/* Writes the recording's page to `path`: standard output for "-", or a new temporary file for NULL.
 * A file that is there stays until the page is whole. It says so if the page holds source, and
 * complains on failure. */
bool lap_write_page(lap_report_request request, const char *path, bool then_open);

#endif
