/* Times one kernel: warms it up, batches it until it clears the floor, and samples the batches. */
#ifndef LAP_LIBRARY_KERNEL_H
#define LAP_LIBRARY_KERNEL_H

#include <gpulap/kernel.h>

typedef struct lap_batch_time {
    gpulap_status status;
    gpulap_reason reason;
    bool fenced;
    gpulap_time time; /* One that is too short to measure still has its bounds. */
    int64_t step_ns;  /* Of the GPU's clock; 0 if it is unknown or unused. */
} lap_batch_time;

typedef struct lap_kernel {
    /* Blocks until that many calls, which may be none, have run in one pass. */
    lap_batch_time (*run)(void *user, uint32_t calls);
    int64_t (*now)(void);
    void *user;
} lap_kernel;

/* A result with no time in it. */
gpulap_kernel_time lap_untimed_kernel(void);

/* Fills in *result, whatever it returns. */
gpulap_status lap_time_kernel(lap_kernel kernel, gpulap_kernel_options options,
                              gpulap_kernel_time *result, gpulap_error *error);

#endif
