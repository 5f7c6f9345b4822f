/* The shared file behind a channel, as both of its ends see it. */
#ifndef LAP_CHANNEL_RING_H
#define LAP_CHANNEL_RING_H

#include "recording/frame_codec.h"

#include <sys/stat.h>

#define LAP_CHANNEL_PREFIX "channel-"

enum {
    LAP_RING_BYTES = 8 << 20
};

typedef struct lap_ring {
    /* The program writes these. */
    _Alignas(64) _Atomic uint64_t written; /* Bytes, since the ring was made. */
    _Atomic bool closed;
    _Atomic bool has_work; /* Passes were submitted, so frames are due. */
    /* The command writes these. */
    _Alignas(64) _Atomic uint64_t read;
    _Atomic bool unheard; /* It will read no more. */
    /* These are filled in before the file gets its name. */
    _Alignas(64) char program[256];
    pid_t process;
    uint64_t process_space;              /* The pid namespace in which that id holds. */
    int64_t opened_ns;                   /* By lap_now: about when the frames' CPU times begin. */
    char faults[32];                     /* The name of their file, or empty. */
    unsigned char bytes[LAP_RING_BYTES]; /* Messages, one after another. */
} lap_ring;

/* The bytes between two counts such as `read` and `written`. It is empty if the ring could not hold
 * them, which shows that the program has written over a count. */
static inline lap_byte_range lap_ring_range(lap_ring *ring, uint64_t begin, uint64_t end) {
    return (lap_byte_range){ring->bytes, LAP_RING_BYTES, begin % LAP_RING_BYTES,
                            end - begin <= LAP_RING_BYTES ? end - begin : 0};
}

/* This process's pid namespace, or 0 if that is unknown. */
static inline uint64_t lap_process_space(void) {
    struct stat space;
    return stat("/proc/self/ns/pid", &space) == 0 ? space.st_ino : 0;
}

#endif
