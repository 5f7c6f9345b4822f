#include "base/error.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *gpulap_status_text(gpulap_status status) {
    static const char *const texts[] = {
        [GPULAP_OK] = "no error",
        [GPULAP_ERROR_ARGUMENT] = "an argument is null, unknown or out of range",
        [GPULAP_ERROR_MEMORY] = "out of memory",
        [GPULAP_ERROR_LIMIT] = "one of gpulap's limits was exceeded",
        [GPULAP_ERROR_UNBALANCED] =
            "a scope was ended without being begun, or lies outside its pass",
        [GPULAP_ERROR_TIMEOUT] = "the time limit passed",
        [GPULAP_ERROR_DEVICE_LOST] = "the device is lost",
        [GPULAP_ERROR_FILE] = "the recording could not be opened, written or read",
        [GPULAP_ERROR_REENTERED] = "cannot wait inside a callback",
        [GPULAP_ERROR_STAGE] = "the graph is already compiled, or is not compiled yet",
        [GPULAP_ERROR_ALIAS] = "two bindings overlap, and one is written",
        [GPULAP_ERROR_ORDER] = "the graph has a cycle, or an unknown dependency",
        [GPULAP_ERROR_STALE_READ] = "a node reads what was not written",
        [GPULAP_ERROR_CALLBACK] = "a node's callback failed, or broke a rule",
        [GPULAP_ERROR_WOULD_BLOCK] = "a browser cannot block to wait",
    };
    return (size_t)status < LAP_COUNT(texts) ? texts[status] : "unknown status";
}

void *lap_fail(gpulap_error *error, gpulap_status status, const char *format, ...) {
    if (error) {
        error->status = status;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return NULL;
}

bool lap_take_options(void *ours, size_t our_size, const void *theirs, size_t their_size,
                      gpulap_error *error) {
    if (error)
        *error = (gpulap_error){0};
    memset(ours, 0, our_size);
    if (!theirs)
        return true;
    for (size_t at = our_size; at < their_size; at++) {
        if (((const char *)theirs)[at]) {
            lap_fail(error, GPULAP_ERROR_ARGUMENT, "an option needs a gpulap newer than %s",
                     GPULAP_VERSION);
            return false;
        }
    }
    memcpy(ours, theirs, LAP_MIN(our_size, their_size));
    return true;
}
