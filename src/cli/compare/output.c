#include "cli/compare/output.h"

#include "cli/html.h"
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

typedef struct page {
    const lap_verdict_report *result;
    bool omits_source;
    lap_page_result made;
} page;

static void put_page(lap_json *json, void *user) {
    page *of = user;
    of->made = lap_json_verdict_page(json, of->result, of->omits_source);
}

static bool print_page(FILE *file, const void *wanted) {
    page of = *(const page *)wanted;
    if (!lap_print_page_around(file, put_page, &of))
        return false;
    if (!of.made.whole)
        return lap_complain(false, "out of memory");
    if (of.made.holds_source)
        lap_complain(
            0, "the page holds the source of the shaders that changed; --no-source leaves it out");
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

static int show(const lap_verdict_report *result, const lap_judging *judging) {
    const lap_outcome *outcome = result->outcome;
    bool piped = judging->page && strcmp(judging->page, "-") == 0;
    page wanted = {.result = result, .omits_source = judging->omits_source};
    if (piped && !print_page(stdout, &wanted))
        return EXIT_FAILURE;
    if (!piped)
        print_form(stdout, judging->form, result);
    fflush(stdout);
    if (judging->page && !piped &&
        !lap_write_output(judging->page, LAP_PAGE_FILE, print_page, &wanted))
        return EXIT_FAILURE;
    /* A log should say why a step failed, wherever the output went. */
    if ((piped || judging->form != LAP_AS_TABLE) && outcome->gate > LAP_PASSED)
        lap_complain(0, "%s", lap_gate_text(outcome).text);
    if (!outcome->measured)
        lap_complain(0, "nothing was measured");
    return lap_exit_status_of(outcome);
}

int lap_show_verdicts(const lap_verdict_report *result, const lap_judging *judging) {
    lap_ranking *ranking;
    gpulap_error error;
    if (!lap_rank_sweep(&ranking, result->outcome, &error))
        return lap_complain(EXIT_FAILURE, "%s", error.message);
    lap_verdict_report ranked = *result;
    ranked.ranking = ranking;
    int status = show(&ranked, judging);
    free(ranking);
    return status;
}
