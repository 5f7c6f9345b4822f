/* Any file is either judged, in every form and with the same result, or refused. */
#include "cli/commands.h"
#include "console/complaints.h"
#include "fuzz.h"

#include <stdlib.h>

static int judge(char *form, char *other) {
    return fuzz_run(
        lap_compare_command,
        (char *[]){"compare", "--fail-above=5%", "--fail-on-more=all", form, "input", other, NULL});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write("input", data, size);
    int alone = judge("--json", NULL), twice = judge("--json", "input");
    /* Nothing is slower than itself. */
    if (twice == LAP_EXIT_REGRESSION || judge("--markdown", NULL) != alone ||
        judge("--html=-", NULL) != alone || judge("--html=-", "input") != twice)
        abort();
    fuzz_run(lap_compare_command, (char *[]){"compare", "--ignore-below=1us", "input", NULL});
    return 0;
}
