/* Reporting a failure to the caller. */
#ifndef LAP_BASE_ERROR_H
#define LAP_BASE_ERROR_H

#include <gpulap/base.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define LAP_PRINTF(format_index)                                                                   \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define LAP_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define LAP_PRINTF(format_index)
#endif

/* Fills *error, unless it is NULL. Returns NULL, for constructors to return in turn. */
LAP_PRINTF(3) void *lap_fail(gpulap_error *error, gpulap_status status, const char *format, ...);

/* Copies options that were compiled against another release's struct. Fails if they set a field
 * that this release does not have. Clears *error otherwise. */
bool lap_take_options(void *ours, size_t our_size, const void *theirs, size_t their_size,
                      gpulap_error *error);

#endif
