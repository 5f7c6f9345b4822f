/* Follows the reports of one run's processes, and decides whether the run was one of its edits. */
#ifndef LAP_CLI_SHADERS_CHECK_H
#define LAP_CLI_SHADERS_CHECK_H

#include "cli/shaders/edit_set.h"

/* It points only to its set, so it can lie in memory that a forked process shares. */
typedef struct lap_edit_check {
    const lap_edit_set *set;
    bool swapped[LAP_MAX_EDITS];
    /* The first failure, on one line, such as "edit/blur.wgsl:12:5: does not compile: ...". */
    lap_words failure;
    bool unmatched;          /* The failure is that the program never created a shader. */
    lap_edit_report message; /* All that the compiler or the API said of it; or empty. */
} lap_edit_check;

/* A run without edits has no set, and never fails. */
void lap_begin_edit_check(lap_edit_check *check, const lap_edit_set *set);

/* Takes the text of a lap_edit_report. Any other text is ignored. */
void lap_hear_edit_report(lap_edit_check *check, const char *report);

/* After the last report: an edit that no process swapped in has failed. */
void lap_end_edit_check(lap_edit_check *check);

/* Once this is true, end the run and keep no recording of it. */
static inline bool lap_edit_failed(const lap_edit_check *check) {
    return *check->failure.text != '\0';
}

/* Prints the failure, and under it the whole message. */
void lap_complain_of_edit(const lap_edit_check *check);

/* The message alone, with the margin before each line. */
void lap_print_edit_message(const lap_edit_check *check, const char *margin);

/* The failure as the rest of a sentence about a contender, for lap_trial_failed. */
lap_words lap_edit_trial_failure(const lap_edit_check *check);

/* Whether a trial's failure is such a one, which gives its own cause. The set may be NULL. */
bool lap_is_edit_trial_failure(const lap_edit_set *set, const char *how);

#endif
