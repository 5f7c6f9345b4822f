/* Times, counted by their first three digits in microseconds. Unlike percentiles, the counts of
 * many jobs can be added up. */
#ifndef LAP_QUEUE_SAMPLES_H
#define LAP_QUEUE_SAMPLES_H

#include <gpulap/frame.h>
#include <stdio.h>

enum {
    LAP_SAMPLE_BINS = 1000 + 9 * 900
};

/* Empty when zeroed. */
typedef struct lap_samples {
    uint64_t count, bins[LAP_SAMPLE_BINS];
} lap_samples;

/* A negative time is ignored. */
void lap_add_samples(lap_samples *samples, int64_t ns, uint64_t count);

/* By nearest rank. GPULAP_NO_TIME if there are none. */
int64_t lap_samples_percentile(const lap_samples *samples, unsigned percent);

/* As MICROSECONDS:COUNT pairs, each followed by a space. Reading adds to what is there. */
void lap_write_samples(const lap_samples *samples, FILE *file);
void lap_read_samples(lap_samples *samples, const char *text);

#endif
