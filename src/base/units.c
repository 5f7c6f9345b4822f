#include "base/units.h"

#include "base/memory.h"

#include <stdio.h>

static lap_amount in_units(double value, const char *const *units, size_t count) {
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < count; unit++)
        value /= 1000;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    lap_amount result;
    snprintf(result.text, sizeof result.text, value < 1e15 ? "%.*f %s" : "%.*e %s", decimals, value,
             units[unit]);
    return result;
}

lap_amount lap_duration(int64_t ns) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    return in_units((double)ns, units, LAP_COUNT(units));
}

lap_amount lap_bytes(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB"};
    return in_units(bytes, units, LAP_COUNT(units));
}
