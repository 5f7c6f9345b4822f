#include "timeline/sort.h"

#include <gpulap/pace.h>
#include <math.h>

static bool is_shorter(const void *a, const void *b) {
    return *(const int64_t *)a < *(const int64_t *)b;
}

static int64_t percentile(const int64_t *sorted, size_t count, unsigned percent) {
    return sorted[((uint64_t)(count - 1) * percent + 50) / 100];
}

gpulap_status gpulap_frames_of(int64_t *times_ns, size_t count, gpulap_frames *frames) {
    if (!times_ns || count == 0 || !frames)
        return GPULAP_ERROR_ARGUMENT;
    lap_sort(times_ns, count, sizeof *times_ns, is_shorter);
    if (times_ns[0] < 0)
        return GPULAP_ERROR_ARGUMENT;
    int64_t p50_ns = percentile(times_ns, count, 50);
    *frames =
        (gpulap_frames){p50_ns, percentile(times_ns, count, 95), percentile(times_ns, count, 99),
                        times_ns[count - 1], p50_ns ? (double)GPULAP_SECOND / (double)p50_ns : NAN};
    return GPULAP_OK;
}
