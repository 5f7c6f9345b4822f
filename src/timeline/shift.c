#include "timeline/shift.h"

#include "timeline/sort.h"

#include <math.h>

static bool is_less(const void *a, const void *b) {
    return *(const double *)a < *(const double *)b;
}

static double differences_up_to(const lap_values *higher, const lap_values *lower, double limit) {
    double count = 0;
    size_t beyond = 0;
    for (size_t index = 0; index < higher->count; index++) {
        while (beyond < lower->count && higher->items[index] - lower->items[beyond] > limit)
            beyond++;
        count += (double)(lower->count - beyond);
    }
    return count;
}

/* By bisection, to a nanosecond: there are too many differences to list. */
static double difference_of_rank(const lap_values *higher, const lap_values *lower, double rank) {
    double below = floor(higher->items[0] - lower->items[lower->count - 1]) - 1;
    double above = ceil(higher->items[higher->count - 1] - lower->items[0]);
    for (;;) {
        double middle = floor((below + above) / 2);
        if (middle <= below || middle >= above)
            return above;
        *(differences_up_to(higher, lower, middle) >= rank ? &above : &below) = middle;
    }
}

lap_shift lap_shift_between(lap_values *higher, lap_values *lower) {
    lap_sort(higher->items, higher->count, sizeof(double), is_less);
    lap_sort(lower->items, lower->count, sizeof(double), is_less);
    double pairs = (double)higher->count * (double)lower->count;
    double reach = 1.96 * sqrt(pairs * (double)(higher->count + lower->count + 1) / 12);
    return (lap_shift){difference_of_rank(higher, lower, pairs / 2),
                       difference_of_rank(higher, lower, fmax(pairs / 2 - reach, 1)),
                       difference_of_rank(higher, lower, fmin(pairs / 2 + reach + 1, pairs))};
}
