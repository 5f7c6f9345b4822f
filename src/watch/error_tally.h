/* Counts a watched program's own errors, and keeps the first one's cause. Any thread. */
#ifndef LAP_WATCH_ERROR_TALLY_H
#define LAP_WATCH_ERROR_TALLY_H

#include "base/names.h"

#include <gpulap/summary.h>
#include <stdatomic.h>

/* Starts empty when zeroed. It holds no pointer, so processes can share it. */
typedef struct lap_error_tally {
    _Atomic uint64_t validation_errors, memory_errors;
    _Atomic bool first_claimed; /* A thread has begun to write the first cause. */
    _Atomic bool first_written;
    char first_cause[LAP_MAX_NAME_BYTES + 1];
} lap_error_tally;

/* Whether the message quotes the label that gpulap gives its own objects. Such an error is not the
 * program's. */
bool lap_is_own_error(const char *message);

void lap_tally_error(lap_error_tally *tally, bool of_memory, const char *cause, size_t length);

/* Sets the info's two counts and its first error, which is interned. */
void lap_report_errors(const lap_error_tally *tally, lap_names *names, gpulap_info *info);

#endif
