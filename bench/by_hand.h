/* The baseline: the least that a program must do to get its passes' timestamps by itself. */
#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include "workload.h"

enum {
    HAND_READBACKS = FRAMES_IN_FLIGHT + 1
};

typedef struct by_hand {
    bool ends_only;
    WGPUQuerySet stamps;
    WGPUBuffer resolved, readbacks[HAND_READBACKS];
    uint64_t frames, frames_read;
    uint64_t ticks[2 * FRAME_PASSES]; /* Of the latest frame read. */
} by_hand;

by_hand by_hand_create(const example_device *gpu, bool ends_only);
void by_hand_release(by_hand *hand);

WGPUComputePassTimestampWrites by_hand_writes(const by_hand *hand, unsigned pass);

/* Before the encoder is finished, and after it is submitted. *hand must not move. */
void by_hand_resolve(const by_hand *hand, WGPUCommandEncoder encoder);
void by_hand_read(by_hand *hand);

#endif
