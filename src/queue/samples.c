#include "queue/samples.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t bin_of(int64_t ns) {
    size_t decade = 0;
    int64_t unit_ns = 1000;
    for (; ns / unit_ns >= 1000; decade++)
        unit_ns *= 10;
    /* Digits that round up to 1000 fall on the next decade's first bin. */
    size_t bin = 900 * decade + (size_t)(ns / unit_ns + (ns % unit_ns >= unit_ns / 2));
    return LAP_MIN(bin, LAP_SAMPLE_BINS - 1);
}

static int64_t microseconds_of(size_t bin) {
    int64_t scale = 1;
    for (; bin >= 1000; bin -= 900)
        scale *= 10;
    return (int64_t)bin * scale;
}

void lap_add_samples(lap_samples *samples, int64_t ns, uint64_t count) {
    if (ns < 0)
        return;
    samples->bins[bin_of(ns)] += count;
    samples->count += count;
}

int64_t lap_samples_percentile(const lap_samples *samples, unsigned percent) {
    uint64_t rank = (samples->count * percent + 99) / 100, seen = 0;
    for (size_t bin = 0; rank > 0 && bin < LAP_SAMPLE_BINS; bin++) {
        seen += samples->bins[bin];
        if (seen >= rank)
            return 1000 * microseconds_of(bin);
    }
    return GPULAP_NO_TIME;
}

void lap_write_samples(const lap_samples *samples, FILE *file) {
    for (size_t bin = 0; samples->count && bin < LAP_SAMPLE_BINS; bin++)
        if (samples->bins[bin])
            fprintf(file, "%" PRId64 ":%" PRIu64 " ", microseconds_of(bin), samples->bins[bin]);
}

void lap_read_samples(lap_samples *samples, const char *text) {
    for (char *end;; text = end) {
        uint64_t microseconds = strtoull(text, &end, 10);
        if (*end != ':' || microseconds > INT64_MAX / 1000)
            return;
        lap_add_samples(samples, 1000 * (int64_t)microseconds, strtoull(end + 1, &end, 10));
    }
}
