#include "timeline/warm_up.h"

#include "base/memory.h"
#include "timeline/sort.h"

#include <math.h>
#include <string.h>

static double median_of(const double *times, size_t count, double *scratch) {
    memcpy(scratch, times, count * sizeof *times);
    return lap_median(scratch, count);
}

/* From one time to the next, so that neither phases nor a ramp add to it. */
static double jitter_of(const double *times, size_t count, double *scratch) {
    for (size_t index = 1; index < count; index++)
        scratch[index - 1] = fabs(times[index] - times[index - 1]);
    return lap_median(scratch, count - 1);
}

size_t lap_warm_up_of(const double *times, size_t count, double *scratch) {
    if (count < 3)
        return 0;
    size_t window = LAP_MAX(count / 5, 5), stride = window / 16 + 1, at = 0;
    double jitter = jitter_of(times, count, scratch), limit = 0;
    for (; at < count / 2; at++) {
        if (at % stride == 0) {
            double ahead = median_of(times + at, LAP_MIN(window, count - at), scratch);
            limit = ahead + fmax(0.02 * ahead, 3 * jitter);
        }
        /* One quick frame does not end it. */
        bool slow_next = at + 2 < count && times[at + 1] > limit && times[at + 2] > limit;
        if (times[at] <= limit && !slow_next)
            break;
    }
    return at;
}
