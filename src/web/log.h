/* Frames as bytes, from the small module that times a device to the one that reports on it. Both
 * are built together, so structs go as they are. Each message stands alone. */
#ifndef LAP_WEB_LOG_H
#define LAP_WEB_LOG_H

#include "base/names.h"
#include "timeline/frame.h"

#include <gpulap/summary.h>

/* Pointers in it mean nothing. The info's three names and its first error follow it, and then each
 * span and counter with its name. A name ends in a NUL. */
typedef struct lap_log_entry {
    bool has_frame;
    gpulap_info info;
    lap_frame frame;
} lap_log_entry;

/* Hands TypeScript one message. The frame may be NULL. */
void lap_log_frame(const lap_frame *frame, const gpulap_info *info);

typedef struct lap_log_reader {
    const char *at, *end;
    lap_names *names;
    lap_log_entry entry; /* The latest. Its frame's storage is kept for the next. */
} lap_log_reader;

/* False if the bytes are no whole message, or when out of memory. */
bool lap_read_log_entry(lap_log_reader *reader);

#endif
