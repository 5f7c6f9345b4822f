#include "library/kernel_lookout.h"

#include "timeline/sharing.h"

enum {
    INTERVAL_NS = 100 * GPULAP_MILLISECOND,
    FIRST_PROBE_NS = 5 * GPULAP_MILLISECOND,
    /* One probe may be held up by chance, so two longer ones must agree with it. */
    PROBES = 3,
    LATER_PROBE_NS = 20 * GPULAP_MILLISECOND,
    LEAST_TRIPS = 4
};

static gpulap_sharing probe(lap_kernel_lookout *lookout, int64_t length_ns) {
    double trips_ns[LAP_MAX_TRIPS];
    size_t count = 0;
    int64_t began_ns = lookout->now();
    for (int tries = 0; tries < LAP_MAX_TRIPS &&
                        (tries < 2 * LEAST_TRIPS || lookout->now() - began_ns < length_ns);
         tries++) {
        int64_t trip_ns = lookout->trip(lookout->user);
        if (trip_ns >= 0)
            trips_ns[count++] = (double)trip_ns;
    }
    if (count < LEAST_TRIPS)
        return GPULAP_SHARING_UNCHECKED;
    bool held_up = lap_is_shared(lap_weigh_and_learn(trips_ns, count, &lookout->idle_ns));
    return held_up ? GPULAP_SHARING_SHARED : GPULAP_SHARING_ALONE;
}

void lap_look_between_batches(lap_kernel_lookout *lookout, bool last) {
    if (lookout->sharing == GPULAP_SHARING_SHARED || (!last && lookout->now() < lookout->due_ns))
        return;
    gpulap_sharing seen = probe(lookout, FIRST_PROBE_NS);
    for (int probes = 1; probes < PROBES && seen == GPULAP_SHARING_SHARED; probes++)
        seen = probe(lookout, LATER_PROBE_NS);
    if (seen != GPULAP_SHARING_UNCHECKED)
        lookout->sharing = seen;
    lookout->due_ns = lookout->now() + INTERVAL_NS;
}
