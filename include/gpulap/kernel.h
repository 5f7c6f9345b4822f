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
    double precision;    /* Stops when chance may move the time by this share. Default 0.01. */
    int64_t max_time_ns; /* Or after this long. Default 2 s. A slow kernel overruns it: it is run
                            at least four times. */
    int64_t warm_up_ns;  /* Default 100 ms, or a quarter of max_time_ns if that is less. */
    bool fence;          /* Uses no timestamps, even if the device has them. */
    gpulap_allocator allocator;
} gpulap_kernel_options;

/* An estimate with its 99% interval. All three are NaN when it is not known. */
typedef struct gpulap_estimate {
    double value, low, high;
} gpulap_estimate;

/* The caller owns it. Later releases may append fields. */
typedef struct gpulap_kernel_time {
    gpulap_reason reason; /* GPULAP_MEASURED exactly when ns is known. */
    gpulap_source source; /* Pass stamps, or a fence. */
    gpulap_estimate ns;   /* One call, among others run back to back. It holds for this process:
                             the next may differ by more. */
    gpulap_estimate bytes_per_second, items_per_second;
    double floor_ns;         /* What a batch of no calls takes, which is not part of ns. */
    uint32_t batch, samples; /* Calls in each batch, and the batches behind ns. */
    bool precise;            /* It reached the precision, rather than the time limit. */
    bool drifted;            /* The time moved by over 2% as it ran. The interval covers that. */
    bool software;           /* If so, the time says nothing about a GPU. */
    gpulap_sharing sharing;  /* If shared, the time may include waits, and is never precise. */
} gpulap_kernel_time;

#ifdef __cplusplus
}
#endif
#endif
