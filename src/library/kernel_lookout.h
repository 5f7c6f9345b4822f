/* Looks for another program on the GPU between a kernel's batches, by round trips. */
#ifndef LAP_LIBRARY_KERNEL_LOOKOUT_H
#define LAP_LIBRARY_KERNEL_LOOKOUT_H

#include <gpulap/summary.h>

/* Starts zeroed, but for the first three. */
typedef struct lap_kernel_lookout {
    /* Blocks for a submit of no work. Returns how long that took, or a negative number if the
     * time says nothing of the GPU. */
    int64_t (*trip)(void *user);
    int64_t (*now)(void);
    void *user;
    int64_t due_ns;
    double idle_ns;
    gpulap_sharing sharing;
} lap_kernel_lookout;

/* Blocks for some milliseconds, at most ten times a second unless this is the last look. */
void lap_look_between_batches(lap_kernel_lookout *lookout, bool last);

#endif
