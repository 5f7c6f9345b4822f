#include "timeline/sharing.h"

#include "timeline/statistics.h"

#include <math.h>

/* A trip waits only for the rest of the other program's pass, which may be short. */
static const double least_hold_ns = 75e3;

lap_round_trips lap_weigh_trips(double *trips_ns, size_t count, double idle_ns) {
    lap_round_trips trips = {.median_ns = lap_median(trips_ns, count)};
    /* Beside a program that never rests, even the quickest trip was held up. */
    double usual_ns = idle_ns > 0 ? idle_ns : fmin(trips.median_ns, LAP_SLOWEST_IDLE_NS);
    double limit_ns = fmax(4 * usual_ns, usual_ns + least_hold_ns), all_ns = 0, held_ns = 0;
    for (size_t index = 0; index < count; index++) {
        all_ns += trips_ns[index];
        held_ns += trips_ns[index] > limit_ns ? trips_ns[index] : 0;
    }
    trips.held = all_ns > 0 ? held_ns / all_ns : 0;
    return trips;
}

lap_round_trips lap_weigh_and_learn(double *trips_ns, size_t count, double *idle_ns) {
    lap_round_trips trips = lap_weigh_trips(trips_ns, count, *idle_ns);
    if (trips.median_ns < (*idle_ns > 0 ? *idle_ns : LAP_SLOWEST_IDLE_NS))
        *idle_ns = trips.median_ns;
    return trips;
}
