#include "watch/error_tally.h"

#include <string.h>

/* Dawn uses double quotes, and wgpu single ones. strstr would add much to a page's download. */
bool lap_is_own_error(const char *message) {
    static const char label[] = "gpulap";
    for (const char *at = message; *at; at++)
        if ((*at == '"' || *at == '\'') && strncmp(at + 1, label, strlen(label)) == 0 &&
            at[1 + strlen(label)] == *at)
            return true;
    return false;
}

void lap_tally_error(lap_error_tally *tally, bool of_memory, const char *cause, size_t length) {
    if (!atomic_exchange(&tally->first_claimed, true)) {
        lap_fit_name(tally->first_cause, sizeof tally->first_cause, cause, length);
        tally->first_written = true;
    }
    ++*(of_memory ? &tally->memory_errors : &tally->validation_errors);
}

void lap_report_errors(const lap_error_tally *tally, lap_names *names, gpulap_info *info) {
    info->validation_errors = tally->validation_errors;
    info->memory_errors = tally->memory_errors;
    bool any = info->validation_errors || info->memory_errors;
    info->first_error = any && tally->first_written
                            ? lap_intern(names, tally->first_cause, sizeof tally->first_cause)
                            : NULL;
}
