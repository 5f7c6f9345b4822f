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
