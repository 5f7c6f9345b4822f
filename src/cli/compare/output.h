/* Prints an outcome, and writes its page. */
#ifndef LAP_CLI_COMPARE_OUTPUT_H
#define LAP_CLI_COMPARE_OUTPUT_H

#include "cli/compare/options.h"
#include "wording/forms.h"

/* Prints what the options ask for, and returns the exit status. */
int lap_show_verdicts(const lap_verdict_report *result, const lap_judging *judging);

#endif
