/* The report as one page that needs nothing else. */
#ifndef LAP_CLI_HTML_H
#define LAP_CLI_HTML_H

#include "cli/summary.h"

/* Writes the recording's page to `path`: standard output for "-", or a new temporary file for NULL.
 * A file that is there stays until the page is whole. It says so if the page holds source, and
 * complains on failure. */
bool lap_write_page(lap_report_request request, const char *path, bool then_open);

#endif
