/* Estimates from a few independent values, and how far they may be off. */
#ifndef LAP_TIMELINE_STATISTICS_H
#define LAP_TIMELINE_STATISTICS_H

#include "timeline/sort.h"

#include <stddef.h>

/* The chance allowed that any interval of one result misses its true value. */
#define LAP_RISK 0.01

enum {
    LAP_FIRST_LOOK = 5 /* No fewer values than this can stop a measurement early. */
};

typedef struct lap_estimate {
    double centre;
    double error;   /* Standard. */
    size_t freedom; /* 0 if the error is unknown. */
} lap_estimate;

lap_estimate lap_mean(const double *values, size_t count);

/* From eight values up it trims a sixth at each end, so that one wild value does not hide what the
 * rest show. Sorts the values. */
lap_estimate lap_trimmed_mean(double *values, size_t count);

/* Of two independent estimates, by Welch's rule. */
lap_estimate lap_difference(lap_estimate from, lap_estimate to);

/* The size that Student's t exceeds with this chance. Infinite without freedom. */
double lap_student_t(double risk, size_t freedom);

/* Half the width of the estimate's interval. */
double lap_interval_half_width(lap_estimate estimate, double risk);

/* The share of the risk that a look at `count` values may use. The shares from the first look on
 * add up to 1, so an interval holds whenever the looking stops. */
double lap_look_share(size_t count);

/* The change along a straight line from the first value to the last; 0 if chance could explain it.
 */
double lap_trend(const double *values, size_t count);

#endif
