#include "cli/compare/output.h"

#include "cli/outputs.h"
#include "console/complaints.h"
#include "console/json.h"
#include "console/terminal.h"
#include "wording/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_text(FILE *file, void (*put)(lap_output *, const lap_verdict_report *),
                       const lap_verdict_report *result) {
    lap_output output = LAP_OUTPUT_TO(file);
    put(&output, result);
    lap_output_flush(&output);
}

static bool print_page(FILE *file, const void *result) {
    print_text(file, lap_put_verdict_page, result);
    return true;
}

static void print_form(FILE *file, lap_verdict_form form, const lap_verdict_report *result) {
    if (form == LAP_AS_JSON) {
        lap_json *json = lap_json_begin(file);
        lap_json_verdicts(json, result);
        lap_json_end(json);
    } else {
        print_text(file, form == LAP_AS_TABLE ? lap_put_verdict_table : lap_put_verdict_markdown,
                   result);
    }
}

int lap_show_verdicts(const lap_verdict_report *result, const lap_judging *judging) {
    const lap_outcome *outcome = result->outcome;
    bool piped = judging->page && strcmp(judging->page, "-") == 0;
    if (piped)
        print_page(stdout, result);
    else
        print_form(stdout, judging->form, result);
    fflush(stdout);
    if (judging->page && !piped &&
        !lap_write_output(judging->page, LAP_PAGE_FILE, print_page, result))
        return EXIT_FAILURE;
    /* A log should say why a step failed, wherever the output went. */
    if ((piped || judging->form != LAP_AS_TABLE) && outcome->gate > LAP_PASSED)
        lap_complain(0, "%s", lap_gate_text(outcome).text);
    if (!outcome->measured)
        lap_complain(0, "nothing was measured");
    return lap_exit_status_of(outcome);
}
