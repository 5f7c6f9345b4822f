#include "report/members.h"

void lap_json_reason(lap_json *json, const char *key, gpulap_reason reason) {
    lap_json_text(json, key, reason == GPULAP_MEASURED ? NULL : gpulap_reason_name(reason));
}

void lap_json_counter(lap_json *json, const gpulap_counter_summary *counter) {
    lap_json_whole(json, "count", (int64_t)counter->count);
    lap_json_real(json, "latest", counter->latest);
    lap_json_real(json, "p50", counter->p50);
    lap_json_real(json, "p95", counter->p95);
    lap_json_real(json, "total", counter->total);
}

void lap_json_time(lap_json *json, const char *key, gpulap_time time, gpulap_reason reason) {
    if (time.ns != GPULAP_NO_TIME)
        lap_json_whole(json, key, time.ns);
    if (time.low_ns != time.high_ns) {
        lap_json_whole(json, "low_ns", time.low_ns);
        lap_json_whole(json, "high_ns", time.high_ns);
    }
    if (reason != GPULAP_MEASURED)
        lap_json_reason(json, "reason", reason);
}

void lap_json_stats(lap_json *json, const char *key, const gpulap_stats *stats) {
    if (stats->count == 0) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    lap_json_whole(json, "count", (int64_t)stats->count);
    lap_json_whole(json, "p50_ns", stats->p50.ns);
    lap_json_whole(json, "p95_ns", stats->p95.ns);
    lap_json_whole(json, "total_ns", stats->total_ns);
    lap_json_whole(json, "min_ns", stats->min_ns);
    lap_json_whole(json, "max_ns", stats->max_ns);
    lap_json_flag(json, "estimate", lap_is_estimate(stats));
    if (lap_is_estimate(stats)) {
        lap_json_whole(json, "p50_low_ns", stats->p50.low_ns);
        lap_json_whole(json, "p50_high_ns", stats->p50.high_ns);
        lap_json_whole(json, "p95_low_ns", stats->p95.low_ns);
        lap_json_whole(json, "p95_high_ns", stats->p95.high_ns);
    }
    lap_json_open_list(json, "histogram");
    for (size_t bin = 0; bin < GPULAP_HISTOGRAM_BINS; bin++)
        lap_json_whole(json, NULL, (int64_t)stats->histogram[bin]);
    lap_json_close_list(json);
    lap_json_close_object(json);
}

void lap_json_mean(lap_json *json, const char *key, gpulap_mean mean) {
    if (mean.count == 0) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    lap_json_whole(json, "count", (int64_t)mean.count);
    lap_json_whole(json, "ns", mean.time.ns);
    lap_json_whole(json, "low_ns", mean.time.low_ns);
    lap_json_whole(json, "high_ns", mean.time.high_ns);
    lap_json_close_object(json);
}
