/* Pages and scripts, and the options for them that the npm package's record and bench share. */
#ifndef LAP_CLI_NODE_TARGETS_H
#define LAP_CLI_NODE_TARGETS_H

#include "cli/bench/options.h"
#include "cli/shaders/check.h"

enum {
    LAP_OPTION_SCRIPT = LAP_FIRST_DIALECT_OPTION,
    LAP_OPTION_HEADED,
    LAP_OPTION_BROWSER,
    LAP_OPTION_BROWSER_ARG
};

/* clang-format off */
#define LAP_PAGE_OPTIONS \
    {"script", required_argument, NULL, LAP_OPTION_SCRIPT}, \
    {"headed", no_argument, NULL, LAP_OPTION_HEADED}, \
    {"browser", required_argument, NULL, LAP_OPTION_BROWSER}, \
    {"browser-arg", required_argument, NULL, LAP_OPTION_BROWSER_ARG}
/* clang-format on */

#define LAP_PAGE_HELP                                                                              \
    "      --frame-on EVENT     tick, wait, readback or submit\n"                                  \
    "      --script FILE        a module that drives Playwright's page; stop when it returns\n"    \
    "      --headed             show the browser\n"                                                \
    "      --browser PATH       the browser (default: GPULAP_BROWSER, or one that is installed)\n" \
    "      --browser-arg=FLAG   one more flag for it; repeatable\n"

/* As a lap_bench_dialect's: those, and the capture options that differ in JavaScript. */
bool lap_take_page_option(lap_record_options *recording, int option, const char *value,
                          const char **need);

typedef struct lap_run_target {
    const char *name;          /* A page, if it names one. */
    const char *line;          /* Otherwise a script's command, as one quoted line; */
    char *const *words;        /* or, if that is NULL, as words that end in NULL. */
    const lap_edit_set *edits; /* Or NULL. */
    const lap_window *check;   /* The window of a checking run; NULL for a timed one. */
} lap_run_target;

/* These two return 0, or complain and return the exit status. Check every target first. */
int lap_check_target(lap_run_target target);
int lap_check_page_options(void);

/* These two complain if they fail. `page` is where record writes its report; NULL for a bench. */
bool lap_open_runs(const lap_record_options *options, bool shows_output, const char *page);
bool lap_start_run(lap_run_target target);

/* Takes the latest run's reports, and stops it once an edit has failed. */
void lap_follow_edits(lap_edit_check *check, bool ended);
/* Once the run has ended. One that failed for a reason of its own may never have come to a shader,
 * and that reason is then the one to give. */
bool lap_is_edit_to_blame(const lap_edit_check *check);

/* Prints what the latest run has to tell the user. */
void lap_tell_notices(void);

#endif
