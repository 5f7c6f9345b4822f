/* Finds the cause in a WebGPU error's message. */
#ifndef LAP_WATCH_ERROR_CAUSE_H
#define LAP_WATCH_ERROR_CAUSE_H

#include <stddef.h>

/* Writes it on one line, without any shader source that the message quotes. Returns its length,
 * which is below `size`, and adds no NUL. */
size_t lap_quote_error_cause(char *cause, size_t size, const char *message);

#endif
