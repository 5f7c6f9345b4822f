/* Any file is either reported on, in every form, or refused. */
#include "cli/commands.h"
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write("input", data, size);
    int status = fuzz_run(lap_report_command, (char *[]){"report", "input", NULL});
    if (status == EXIT_FAILURE)
        return 0;
    if (status != EXIT_SUCCESS ||
        fuzz_run(lap_report_command, (char *[]){"report", "--json", "input", NULL}) ||
        fuzz_run(lap_report_command, (char *[]){"report", "--csv", "input", NULL}) ||
        fuzz_run(lap_report_command, (char *[]){"report", "--html", "-", "input", NULL}))
        abort();
    /* There may be no such row. */
    if (fuzz_run(lap_report_command, (char *[]){"report", "--row", "a", "input", NULL}) >
        EXIT_FAILURE)
        abort();
    return 0;
}
