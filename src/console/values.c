#include "console/values.h"

#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool lap_read_count(const char *text, uint64_t least, uint64_t most, uint64_t *count) {
    char *end;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && *count >= least && *count <= most;
}

bool lap_read_duration(const char *text, int64_t *ns) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1},      {"s", 1},  {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6},
                 {"ns", 1e-9}, {"m", 60}, {"min", 60},  {"h", 3600}};
    /* strtod would take hexadecimal. */
    if (strpbrk(text, "xX"))
        return false;
    char *end;
    double amount = strtod(text, &end);
    for (size_t index = 0; index < LAP_COUNT(units); index++) {
        double seconds = amount * units[index].seconds;
        if (strcmp(end, units[index].name) == 0 && seconds >= 1e-9 && seconds <= 1e9) {
            *ns = llround(seconds * 1e9);
            return true;
        }
    }
    return false;
}

bool lap_read_percentage(const char *text, double most, double *share) {
    char *end;
    *share = strtod(text, &end) / 100;
    return end != text && strcmp(end, "%") == 0 && *share >= 0 && *share <= most;
}
