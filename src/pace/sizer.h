/* Learns how many rows or dispatches of one kind of work fit in a slice. */
#ifndef LAP_PACE_SIZER_H
#define LAP_PACE_SIZER_H

#include <stddef.h>
#include <stdint.h>

enum {
    LAP_SIZER_HISTORY = 8
};

typedef struct lap_size_limits {
    double target_ns, ceiling_ns;
    uint32_t step; /* At least 1. */
    uint32_t most;
} lap_size_limits;

typedef struct lap_measurement {
    double size, ns; /* A slice at an edge is smaller than it was allowed to be. */
} lap_measurement;

/* Zeroed but for its size, at first. */
typedef struct lap_sizer {
    uint32_t size;
    unsigned recovery; /* Measurements left in which it may grow only slowly. */
    size_t count;
    lap_measurement history[LAP_SIZER_HISTORY];
} lap_sizer;

/* The size held to the limits. */
uint32_t lap_allowed_size(double size, const lap_size_limits *limits);

void lap_learn(lap_sizer *sizer, const lap_size_limits *limits, uint32_t granted,
               lap_measurement slice);

#endif
