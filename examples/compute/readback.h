/* A ring of buffers that brings answers back without waiting for the GPU. */
#ifndef COMPUTE_READBACK_H
#define COMPUTE_READBACK_H

#include "device.h"
#include "query.h"

enum {
    READBACK_SLOTS = 4
};

typedef struct readback {
    WGPUBuffer buffers[READBACK_SLOTS];
    WGPUMapAsyncStatus statuses[READBACK_SLOTS]; /* 0 while a mapping is under way. */
    uint64_t requested, taken;
} readback;

/* *ring must not move afterwards. */
void readback_create(readback *ring, const example_device *gpu);

/* The buffer for the next answer, which may only be written while there is room. */
WGPUBuffer readback_next(const readback *ring);
bool readback_has_room(const readback *ring);
/* Call it after submitting a copy into that buffer. */
void readback_request(readback *ring);

/* Takes the oldest answer, if it has come. */
bool readback_take(readback *ring, answer *found);

void readback_release(readback *ring);

#endif
