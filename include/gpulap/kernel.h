/* The options and the result of gpulap_time_kernel (gpulap/webgpu.h). */
#ifndef GPULAP_KERNEL_H
#define GPULAP_KERNEL_H

#include "summary.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero selects each default. */
typedef struct gpulap_kernel_options {
    double bytes, items; /* What one call of the kernel moves or handles, for the rates. */
    /* Timing stops when the confidence interval is within this fraction of the time. Default
     * 0.01. */
    double precision;
    /* Timing also stops after this long. Default 2 s. A slow kernel can take longer, because it is
     * run at least four times. */
    int64_t max_time_ns;
    int64_t warm_up_ns; /* Default 100 ms, or a quarter of max_time_ns if that is less. */
    bool fence;         /* Uses no timestamps, even if the device has them. */
    gpulap_allocator allocator;
} gpulap_kernel_options;

/* An estimate with its 99% confidence interval. All three fields are NaN if it is not known. */
typedef struct gpulap_estimate {
    double value, low, high;
} gpulap_estimate;

/* The caller owns it. Later releases may append fields. */
typedef struct gpulap_kernel_time {
    gpulap_reason reason; /* GPULAP_MEASURED exactly when ns is known. */
    gpulap_source source; /* Pass timestamps, or a fence. */
    /* The time of one call, when calls run back to back. The interval holds for this process, and
     * another process may differ by more. */
    gpulap_estimate ns;
    gpulap_estimate bytes_per_second, items_per_second;
    double floor_ns;         /* The time of an empty batch, which ns does not include. */
    uint32_t batch, samples; /* Calls per batch, and the number of batches measured. */
    bool precise;            /* Timing reached the precision before the time limit. */
    bool drifted;            /* The time drifted by over 2%. The interval covers the drift. */
    bool software;           /* If so, the time says nothing about a GPU. */
    gpulap_sharing sharing;  /* If shared, the time may include waits, and is never precise. */
} gpulap_kernel_time;

#ifdef __cplusplus
}
#endif
#endif
