/* The options that gpulap compare and gpulap bench share. */
#ifndef LAP_CLI_COMPARE_OPTIONS_H
#define LAP_CLI_COMPARE_OPTIONS_H

#include "compare/comparison.h"

#include <getopt.h>

typedef enum lap_verdict_form {
    LAP_AS_TABLE,
    LAP_AS_MARKDOWN,
    LAP_AS_JSON
} lap_verdict_form;

typedef struct lap_judging {
    lap_criteria criteria;
    lap_verdict_form form;
    const char *page;  /* Where the HTML goes; "-" is standard output, in place of the form. */
    bool omits_source; /* From the page. */
} lap_judging;

enum {
    LAP_OPTION_FAIL_ABOVE = 512,
    LAP_OPTION_FAIL_ON_MORE,
    LAP_OPTION_ONLY,
    LAP_OPTION_IGNORE,
    LAP_OPTION_IGNORE_BELOW,
    LAP_OPTION_SAME_WITHIN,
    LAP_OPTION_ALLOW,
    LAP_OPTION_FORCE,
    LAP_OPTION_MARKDOWN,
    LAP_OPTION_JSON,
    LAP_OPTION_HTML,
    LAP_OPTION_NO_SOURCE,
    LAP_OPTION_READ_RENAMED,
    LAP_OPTION_HELP
};

/* clang-format off */
#define LAP_JUDGING_OPTIONS \
    {"fail-above", required_argument, NULL, LAP_OPTION_FAIL_ABOVE}, \
    {"fail-on-more", required_argument, NULL, LAP_OPTION_FAIL_ON_MORE}, \
    {"only", required_argument, NULL, LAP_OPTION_ONLY}, \
    {"ignore", required_argument, NULL, LAP_OPTION_IGNORE}, \
    {"ignore-below", required_argument, NULL, LAP_OPTION_IGNORE_BELOW}, \
    {"same-within", required_argument, NULL, LAP_OPTION_SAME_WITHIN}, \
    {"allow", required_argument, NULL, LAP_OPTION_ALLOW}, \
    {"force", no_argument, NULL, LAP_OPTION_FORCE}, \
    {"markdown", no_argument, NULL, LAP_OPTION_MARKDOWN}, \
    {"json", no_argument, NULL, LAP_OPTION_JSON}, \
    {"html", required_argument, NULL, LAP_OPTION_HTML}, \
    {"no-source", no_argument, NULL, LAP_OPTION_NO_SOURCE}, \
    {"rename", required_argument, NULL, LAP_OPTION_READ_RENAMED}, \
    {"help", no_argument, NULL, LAP_OPTION_HELP}
/* clang-format on */

/* Ends a command's help. */
extern const char lap_judging_help[];

/* Takes one of those but the last. Returns 0, or complains and returns the exit status. */
int lap_take_judging_option(lap_judging *judging, int option, const char *value);

#endif
