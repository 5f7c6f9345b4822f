/* Amounts as people read them. */
#ifndef LAP_BASE_UNITS_H
#define LAP_BASE_UNITS_H

#include <stdint.h>

/* Three significant digits and a unit. */
typedef struct lap_amount {
    char text[32];
} lap_amount;

lap_amount lap_duration(int64_t ns);
lap_amount lap_bytes(double bytes);

static inline const char *lap_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
