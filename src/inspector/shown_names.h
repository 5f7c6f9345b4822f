/* The names that a summary gives its rows: without a shader's tag, or the first of several
 * pipelines, unless that tells two apart. */
#ifndef LAP_INSPECTOR_SHOWN_NAMES_H
#define LAP_INSPECTOR_SHOWN_NAMES_H

#include "timeline/namesakes.h"

struct lap_row;

/* Starts zeroed, and allocates nothing while each row's name will do. */
typedef struct lap_shown_names {
    lap_namesakes namesakes;
    LAP_ARRAY(char) texts;
    LAP_ARRAY(size_t) starts; /* By row. SIZE_MAX for one that keeps its name. */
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
