/* Seeded random numbers, the same on every system; and cmocka, with what it needs. */
#ifndef COMPARE_CHANCE_H
#define COMPARE_CHANCE_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void seed_chance(uint64_t seed);
/* Above 0 and below 1. */
double uniform(void);
double normal(void);

/* The next value of a series with this spread, in which each keeps `memory` of the one before. */
double wander(double *value, double memory, double spread);

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double near_value = (actual);                                                              \
        if (!(fabs(near_value - (expected)) <= (tolerance)))                                       \
            fail_msg("%s is %.9g, not %.9g", #actual, near_value, (double)(expected));             \
    } while (0)

#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
