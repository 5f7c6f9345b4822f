/* Lays a readout out as rectangles on a panel. */
#ifndef DEMO_LETTERING_H
#define DEMO_LETTERING_H

#include "readout.h"
#include "resources.h"

enum {
    MAX_QUADS = 2048
};

typedef struct quad {
    float left, top, right, bottom; /* In clip space. */
    uint8_t colour[4];
} quad;

/* Returns the number of quads. The first is the panel, and the rest are strokes of letters. */
uint32_t letter_readout(const readout *words, extent target, quad quads[MAX_QUADS]);

#endif
