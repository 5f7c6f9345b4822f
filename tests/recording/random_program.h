/* A seeded program that does anything, on a fake device that fails in any way. */
#ifndef RANDOM_PROGRAM_H
#define RANDOM_PROGRAM_H

#include "graphs.h"
#include "harness.h"

/* Seeds the rest. */
gpulap_options choose_device_and_options(uint64_t seed);

void take_step(const gpulap_plan *plan);

size_t below(size_t limit);

#endif
