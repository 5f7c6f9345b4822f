#include "timeline/statistics.h"

#include "base/memory.h"

#include <math.h>

#define QUARTER_TURN 1.57079632679489661923

/* Yuen's estimate: the error comes from the values with each end pulled in. */
static lap_estimate mean_within(const double *values, size_t count, size_t trimmed) {
    if (count == 0)
        return (lap_estimate){NAN, NAN, 0};
    size_t kept = count - 2 * trimmed, last = count - trimmed - 1;
    double sum = 0, squares = 0;
    for (size_t index = trimmed; index <= last; index++)
        sum += values[index];
    double pulled_mean = (sum + (double)trimmed * (values[trimmed] + values[last])) / (double)count;
    for (size_t index = 0; index < count; index++)
        squares += pow(values[LAP_MIN(LAP_MAX(index, trimmed), last)] - pulled_mean, 2);
    double error = kept > 1 ? sqrt(squares / ((double)kept * (double)(kept - 1))) : NAN;
    return (lap_estimate){sum / (double)kept, error, kept - 1};
}

lap_estimate lap_mean(const double *values, size_t count) {
    return mean_within(values, count, 0);
}

lap_estimate lap_trimmed_mean(double *values, size_t count) {
    lap_sort_values(values, count);
    return mean_within(values, count, count < 8 ? 0 : count / 6);
}

lap_estimate lap_difference(lap_estimate from, lap_estimate to) {
    lap_estimate difference = {to.centre - from.centre, hypot(from.error, to.error),
                               LAP_MIN(from.freedom, to.freedom)};
    if (difference.freedom == 0)
        return difference;
    double spread =
        pow(from.error, 4) / (double)from.freedom + pow(to.error, 4) / (double)to.freedom;
    if (spread > 0)
        difference.freedom =
            LAP_MAX(difference.freedom, (size_t)(pow(difference.error, 4) / spread));
    return difference;
}

/* The chance that |t| is below sqrt(freedom) tan(angle), which is a finite series. */
static double student_within(double angle, size_t freedom) {
    bool odd = freedom % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / QUARTER_TURN : sin(angle) * sum;
}

double lap_student_t(double risk, size_t freedom) {
    if (freedom == 0)
        return INFINITY;
    /* More would hardly narrow an interval, and would lengthen the series. */
    freedom = LAP_MIN(freedom, 200);
    double low = 0, high = QUARTER_TURN;
    for (int step = 0; step < 44; step++) {
        double middle = (low + high) / 2;
        *(1 - student_within(middle, freedom) > risk ? &low : &high) = middle;
    }
    return sqrt((double)freedom) * tan(high);
}

double lap_interval_half_width(lap_estimate estimate, double risk) {
    return estimate.freedom ? lap_student_t(risk, estimate.freedom) * estimate.error : INFINITY;
}

double lap_look_share(size_t count) {
    double look = (double)LAP_MAX(count, LAP_FIRST_LOOK);
    return LAP_FIRST_LOOK / (look * (look + 1));
}

double lap_trend(const double *values, size_t count) {
    if (count < 5)
        return 0;
    double mean = lap_mean(values, count).centre, middle = (double)(count - 1) / 2;
    double along = 0, across = 0, squares = 0;
    for (size_t index = 0; index < count; index++) {
        double place = (double)index - middle, value = values[index] - mean;
        along += place * place;
        across += place * value;
        squares += value * value;
    }
    double slope = across / along;
    double error = sqrt(fmax(squares - slope * across, 0) / (double)(count - 2) / along);
    return fabs(slope) > lap_student_t(LAP_RISK, count - 2) * error ? slope * (double)(count - 1)
                                                                    : 0;
}
