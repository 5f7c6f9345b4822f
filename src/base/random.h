/* Cheap choices that are the same in every run. */
#ifndef LAP_BASE_RANDOM_H
#define LAP_BASE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* 2^64 over the golden ratio. Its multiples spread evenly, and lock on to no period. */
#define LAP_GOLDEN_STEP UINT64_C(0x9E3779B97F4A7C15)

/* The next of a fixed sequence of 31-bit numbers. */
static inline uint64_t lap_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

/* True for one number in so many, evenly spread. */
static inline bool lap_is_one_in(uint64_t count, uint64_t number) {
    return number * LAP_GOLDEN_STEP <= UINT64_MAX / count;
}

#endif
