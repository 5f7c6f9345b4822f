#include "readout.h"

#include <math.h>
#include <stdio.h>

typedef struct figure {
    char text[24];
} figure;

/* Three significant digits at least, so that nothing measured reads as 0. */
static figure figure_of(double value) {
    figure shown = {"-"};
    if (isfinite(value) && value >= 0)
        snprintf(shown.text, sizeof shown.text, value >= 100 ? "%.0f" : "%.3g", value);
    return shown;
}

static figure milliseconds(int64_t ns) {
    return figure_of(ns == GPULAP_NO_TIME ? NAN : (double)ns / GPULAP_MILLISECOND);
}

readout readout_of(const gpulap_summary *live, const char *device, bool software) {
    gpulap_time time = {GPULAP_NO_TIME, GPULAP_NO_TIME, GPULAP_NO_TIME};
    if (live)
        time = live->gpu.p50;
    bool estimate = live && live->info->detail == GPULAP_DETAIL_FENCE && time.ns != GPULAP_NO_TIME;
    readout words;
    if (estimate && time.low_ns == 0)
        snprintf(words.time, sizeof words.time, "GPU at most %s ms",
                 milliseconds(time.high_ns).text);
    else if (estimate)
        snprintf(words.time, sizeof words.time, "GPU about %s ms (estimate, %s to %s)",
                 milliseconds(time.ns).text, milliseconds(time.low_ns).text,
                 milliseconds(time.high_ns).text);
    else
        snprintf(words.time, sizeof words.time, "GPU %s ms", milliseconds(time.ns).text);
    double rate = live ? live->max_fps : NAN;
    snprintf(words.rate, sizeof words.rate, "maximum FPS %s%s", estimate ? "at least " : "",
             figure_of(rate >= 100 ? floor(rate) : rate).text);
    snprintf(words.device, sizeof words.device, "%s%.64s", software ? "software device: " : "",
             device);
    for (char *letter = words.device; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
    return words;
}
