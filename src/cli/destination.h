/* An output is written beside its path, and moved there at the end. So an earlier one outlasts a
 * failure, and a recorded program may use that path for a recording of its own. */
#ifndef LAP_DESTINATION_H
#define LAP_DESTINATION_H

#include <limits.h>
#include <stdbool.h>

typedef struct lap_destination {
    char final[PATH_MAX]; /* With links followed. */
    char partial[PATH_MAX + 32];
} lap_destination;

/* False, with a complaint, for a program: an option that lacks its value takes the next word. */
bool lap_may_replace(const char *path);

/* Checks that both can be written, and leaves no trace. Complains if not. */
bool lap_choose_destination(lap_destination *destination, const char *path);

#endif
