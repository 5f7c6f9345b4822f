/* The names that a summary gives its rows: without a shader's tag, unless it tells two apart. */
#ifndef LAP_INSPECTOR_SHOWN_NAMES_H
#define LAP_INSPECTOR_SHOWN_NAMES_H

#include "timeline/namesakes.h"

struct lap_row;

/* Starts zeroed, and allocates nothing while no row has a tag. */
typedef struct lap_shown_names {
    lap_namesakes namesakes;
    LAP_ARRAY(lap_name_text) texts; /* By row. */
} lap_shown_names;

/* Row 0 is the root, and has no name. False when out of memory. */
bool lap_choose_shown_names(lap_shown_names *names, const struct lap_row *rows, size_t count,
                            const gpulap_allocator *allocator);

/* Valid until they are chosen again. */
const char *lap_shown_name(const lap_shown_names *names, const struct lap_row *rows, size_t row);

/* The same for a row's interned name. Any other, or NULL, comes back as it is. */
const char *lap_shown_name_for(const lap_shown_names *names, const struct lap_row *rows,
                               const char *name);

void lap_shown_names_free(lap_shown_names *names, const gpulap_allocator *allocator);

#endif
