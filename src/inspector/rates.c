#include "inspector/rates.h"

#include "inspector/work.h"

enum {
    /* A kernel that is bound more than this is most likely given a whole pool, and uses a part. */
    MOST_BYTES_PER_INVOCATION = 256
};

/* Reading alone is a little quicker than copying. */
static const double most_bandwidth_share = 1.1;

const lap_withholding lap_no_device_figure = {"no-device-figure",
                                              "this device's bandwidth has not been measured"};

static bool is_steady(const lap_scope_work *work, lap_quantity quantity) {
    return work->steady & LAP_BIT(quantity);
}

static double time_for_each(const lap_scope_work *work, lap_quantity quantity, gpulap_time time) {
    int64_t amount = lap_median_amount(work, quantity);
    return time.ns > 0 && amount > 0 && is_steady(work, quantity) ? (double)time.ns / (double)amount
                                                                  : NAN;
}

static const lap_withholding *obstacle_to(const gpulap_scope_summary *scope,
                                          const gpulap_info *info, double bytes) {
    static const lap_withholding
        software = {"software", "this is a software device"},
        indirect = {"indirect", "the row's dispatches are indirect"},
        unknown = {"unknown", "the row's invocation count or bound bytes are unknown"},
        several = {"several-kernels", "the row runs several kernels"},
        varies = {"varies", "the row's calls differ in size"},
        untimed = {"no-exact-time", "the row's time is missing or only an estimate"},
        shared = {"shared", "another program used the GPU"},
        sparse = {"sparse",
                  "the kernel binds far more memory than its invocations are likely to touch"},
        cached = {"cache-sized", "the kernel's data may fit in the device's caches"},
        over = {"over-bandwidth", "the kernel finishes too quickly to have moved every bound byte"};
    const lap_scope_work *work = lap_work_of(scope);
    const gpulap_scope_work *call = &work->view;
    gpulap_time time = scope->gpu.p50;
    if (info->software)
        return &software;
    if (call->indirect_calls != 0)
        return &indirect;
    if (call->invocations <= 0 || call->buffer_bytes < 0 || call->texture_bytes < 0 || bytes == 0)
        return &unknown;
    if (!lap_sole_kernel(work))
        return &several;
    if (call->varies)
        return &varies;
    if (time.ns <= 0 || lap_has_estimated_time(scope))
        return &untimed;
    if (info->sharing == GPULAP_SHARING_SHARED)
        return &shared;
    if (bytes > MOST_BYTES_PER_INVOCATION * (double)call->invocations)
        return &sparse;
    if (!(info->copy_bandwidth > 0))
        return &lap_no_device_figure;
    /* Its dispatches may all be over the same data. */
    if (bytes < (double)info->cache_bytes * (double)call->dispatches)
        return &cached;
    return bytes * 1e9 / (double)time.ns > most_bandwidth_share * info->copy_bandwidth ? &over
                                                                                       : NULL;
}

lap_rates lap_rates_of(const gpulap_scope_summary *scope, const gpulap_info *info) {
    const lap_scope_work *work = lap_work_of(scope);
    const gpulap_scope_work *call = &work->view;
    gpulap_time time = scope->gpu_mean.count ? scope->gpu_mean.time : scope->gpu.p50;
    lap_rates rates = {NAN, NAN, NAN, NAN, NAN, NULL};
    if (call->dispatches == 0) {
        rates.ns_per_pixel = time_for_each(work, LAP_PIXELS, time);
    } else if (call->draws == 0) {
        double bytes = (double)call->buffer_bytes + (double)call->texture_bytes;
        rates.ns_per_invocation = time_for_each(work, LAP_INVOCATIONS, time);
        rates.withheld = obstacle_to(scope, info, bytes);
        if (!rates.withheld) {
            rates.bytes_per_second = bytes * 1e9 / (double)time.ns;
            rates.bandwidth_share = rates.bytes_per_second / info->copy_bandwidth;
        }
    }
    if (!isnan(rates.ns_per_pixel) || !isnan(rates.ns_per_invocation))
        rates.uncertainty =
            (double)LAP_MAX(time.high_ns - time.ns, time.ns - time.low_ns) / (double)time.ns;
    return rates;
}
