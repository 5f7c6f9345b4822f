#include "cli/compare/output.h"

#include "cli/compare/words.h"
#include "cli/outputs.h"
#include "console/complaints.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool print_page(FILE *file, const void *result) {
    lap_print_verdict_page(file, result);
    return true;
}

int lap_present(const lap_result *result, const lap_judging *judging) {
    static void (*const printers[])(FILE *, const lap_result *) = {
        [LAP_AS_TABLE] = lap_print_verdict_table,
        [LAP_AS_MARKDOWN] = lap_print_verdict_markdown,
        [LAP_AS_JSON] = lap_print_verdict_json};
    static const int statuses[] = {[LAP_UNDECIDED] = LAP_EXIT_UNDECIDED,
                                   [LAP_NOTHING_MEASURED] = EXIT_FAILURE,
                                   [LAP_FAILED] = LAP_EXIT_REGRESSION};
    const lap_outcome *outcome = result->outcome;
    bool piped = judging->page && strcmp(judging->page, "-") == 0;
    (piped ? lap_print_verdict_page : printers[judging->form])(stdout, result);
    fflush(stdout);
    if (judging->page && !piped &&
        !lap_write_output(judging->page, LAP_PAGE_FILE, print_page, result))
        return EXIT_FAILURE;
    /* A log should say why a step failed, wherever the output went. */
    if ((piped || judging->form != LAP_AS_TABLE) && outcome->gate > LAP_PASSED)
        lap_complain(0, "%s", lap_gate_text(outcome).text);
    if (!outcome->measured)
        return lap_complain(EXIT_FAILURE, "nothing was measured");
    return statuses[outcome->gate];
}
