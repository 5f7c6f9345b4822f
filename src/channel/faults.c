#include "channel/faults.h"

#include "watch/error_cause.h"

void lap_add_error(lap_faults *faults, bool of_memory, const char *message) {
    char cause[LAP_MAX_NAME_BYTES + 8]; /* Longer than a name, so as to be cut like one. */
    size_t length = lap_quote_error_cause(cause, sizeof cause, message);
    lap_tally_error(&faults->errors, of_memory, cause, length);
}
