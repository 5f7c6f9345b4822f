#include "chance.h"

static uint64_t state;

void seed_chance(uint64_t seed) {
    state = seed;
}

double uniform(void) {
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ((double)(state >> 11) + 0.5) / 0x1p53;
}

double normal(void) {
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(6.283185307179586 * uniform());
}

double wander(double *value, double memory, double spread) {
    return *value = memory * *value + spread * sqrt(1 - memory * memory) * normal();
}
