/* Seeded scenes that are hard on an octree. */
#ifndef DEMO_TESTS_SAMPLES_H
#define DEMO_TESTS_SAMPLES_H

#include "scene.h"

typedef struct dice {
    unsigned short state[3];
} dice;

float roll(dice *random, float low, float high);
vec3 roll_point(dice *random, box within);

/* Each returns a scene for the caller to free. */
scene sample_showcase(void);
scene sample_soup(void);
scene sample_single(void);
scene sample_flat(void);
scene sample_coincident(void);
scene sample_shrinking(void);
scene sample_slivers(void);

#endif
