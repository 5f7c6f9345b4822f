/* The values that options take. Each reader returns whether the whole text was one. */
#ifndef LAP_CONSOLE_VALUES_H
#define LAP_CONSOLE_VALUES_H

#include <stdbool.h>
#include <stdint.h>

bool lap_read_count(const char *text, uint64_t least, uint64_t most, uint64_t *count);

/* Above 0, such as 5s, 200ms or 2m. A bare number is seconds. */
bool lap_read_duration(const char *text, int64_t *ns);

/* As a share, from 0 to `most`. The sign is required: a bare 1 could mean 1% or 100%. */
bool lap_read_percentage(const char *text, double most, double *share);

#endif
