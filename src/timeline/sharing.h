/* Tells from round trips of next to no work whether another program has the GPU. Timestamps cannot:
 * a pass that waits for its turn only reads longer. */
#ifndef LAP_TIMELINE_SHARING_H
#define LAP_TIMELINE_SHARING_H

#include <stdbool.h>
#include <stddef.h>

enum {
    LAP_MAX_TRIPS = 1024,
    /* By the driver, while gpulap runs nothing. A desktop alone takes some. */
    LAP_BUSY_PERCENT = 30,
    /* Idle native devices answer in tens of microseconds. */
    LAP_SLOWEST_IDLE_NS = 125000
};

/* What the doctor's helper measures, and sends to gpulap bench. */
typedef struct lap_probe {
    char device[256];
    bool software;
    size_t count;
    double trips_ns[LAP_MAX_TRIPS];
} lap_probe;

typedef struct lap_round_trips {
    double median_ns;
    double held; /* The share of their time that went in trips which were held up. */
} lap_round_trips;

/* Sorts the trips, of which there is at least one. `idle_ns` is their median at a time when the GPU
 * was known to be idle, or 0. */
lap_round_trips lap_weigh_trips(double *trips_ns, size_t count, double idle_ns);

/* The same, and lowers *idle_ns to their median if that is the quickest yet. It starts at 0. */
lap_round_trips lap_weigh_and_learn(double *trips_ns, size_t count, double *idle_ns);

static inline bool lap_is_shared(lap_round_trips trips) {
    return trips.held >= 0.15;
}

#endif
