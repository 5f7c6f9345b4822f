/* A row's time set against its work. */
#ifndef LAP_INSPECTOR_RATES_H
#define LAP_INSPECTOR_RATES_H

#include <gpulap/summary.h>

/* Why a kernel's bound bytes over its time would not be its traffic with memory. */
typedef struct lap_withholding {
    const char *id, *text;
} lap_withholding;

extern const lap_withholding lap_no_device_figure;

static inline bool lap_is_estimate(const gpulap_stats *stats) {
    return stats->p50.low_ns != stats->p50.high_ns || stats->p95.low_ns != stats->p95.high_ns;
}

static inline bool lap_has_estimated_time(const gpulap_scope_summary *scope) {
    return scope->gpu_mean.count || lap_is_estimate(&scope->gpu);
}

/* Each figure is NaN where it does not apply, or cannot be had. */
typedef struct lap_rates {
    double ns_per_invocation, ns_per_pixel;
    double uncertainty; /* Of those two, as a share either way; 0 unless the time is an estimate. */
    /* If each bound byte moves once. The share is of the device's copy bandwidth. */
    double bytes_per_second, bandwidth_share;
    const lap_withholding *withheld; /* Static. NULL if they are given, or it is no kernel. */
} lap_rates;

/* Of a scope that has its times and its work. */
lap_rates lap_rates_of(const gpulap_scope_summary *scope, const gpulap_info *info);

#endif
