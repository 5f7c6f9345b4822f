/* The report for scripts. docs/report.md lists its fields, and released ones never change. */
#include "cli/report.h"
#include "recording/format.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

static void put_string(yajl_gen json, const char *text) {
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

/* Each of these puts a member. What is missing is null. */
static void put_text(yajl_gen json, const char *key, const char *text) {
    put_string(json, key);
    if (text)
        put_string(json, text);
    else
        yajl_gen_null(json);
}

static void put_whole(yajl_gen json, const char *key, int64_t value) {
    put_string(json, key);
    if (value >= 0)
        yajl_gen_integer(json, value);
    else
        yajl_gen_null(json);
}

static void put_real(yajl_gen json, const char *key, double value) {
    put_string(json, key);
    /* YAJL's own form shows 0.1 with 20 digits. Rounding to 15 is safe short of the very top. */
    char digits[32];
    int length = snprintf(digits, sizeof digits, "%.*g", fabs(value) < 1e15 ? 15 : 17, value);
    if (isfinite(value))
        yajl_gen_number(json, digits, (size_t)length);
    else
        yajl_gen_null(json);
}

static void put_flag(yajl_gen json, const char *key, bool flag) {
    put_string(json, key);
    yajl_gen_bool(json, flag);
}

static void put_reason(yajl_gen json, const char *key, gpulap_reason reason) {
    put_text(json, key, reason == GPULAP_MEASURED ? NULL : gpulap_reason_name(reason));
}

static void open_object(yajl_gen json, const char *key) {
    put_string(json, key);
    yajl_gen_map_open(json);
}

static void open_list(yajl_gen json, const char *key) {
    put_string(json, key);
    yajl_gen_array_open(json);
}

static void put_stats(yajl_gen json, const char *key, const gpulap_stats *stats) {
    if (stats->count == 0) {
        put_text(json, key, NULL);
        return;
    }
    open_object(json, key);
    put_whole(json, "count", (int64_t)stats->count);
    put_whole(json, "p50_ns", stats->p50.ns);
    put_whole(json, "p95_ns", stats->p95.ns);
    put_whole(json, "total_ns", stats->total_ns);
    put_whole(json, "min_ns", stats->min_ns);
    put_whole(json, "max_ns", stats->max_ns);
    put_flag(json, "estimate", lap_is_estimate(stats));
    if (lap_is_estimate(stats)) {
        put_whole(json, "p50_low_ns", stats->p50.low_ns);
        put_whole(json, "p50_high_ns", stats->p50.high_ns);
        put_whole(json, "p95_low_ns", stats->p95.low_ns);
        put_whole(json, "p95_high_ns", stats->p95.high_ns);
    }
    open_list(json, "histogram");
    for (size_t bin = 0; bin < GPULAP_HISTOGRAM_BINS; bin++)
        yajl_gen_integer(json, (long long)stats->histogram[bin]);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void put_info(yajl_gen json, const gpulap_info *info) {
    put_text(json, "detail", gpulap_detail_name(info->detail));
    put_text(json, "requested_detail", gpulap_detail_name(info->requested));
    put_reason(json, "fallback", info->fallback);
    open_object(json, "device");
    put_text(json, "name", info->device);
    put_text(json, "driver", info->driver);
    put_text(json, "backend", info->backend);
    put_flag(json, "software", info->software);
    put_flag(json, "lost", info->device_lost);
    put_real(json, "tick_ns", info->tick_ns);
    put_whole(json, "resolution_ns", info->resolution_ns);
    put_whole(json, "fence_floor_low_ns", info->fence_floor.low_ns);
    put_whole(json, "fence_floor_high_ns", info->fence_floor.high_ns);
    yajl_gen_map_close(json);
    open_object(json, "sampling");
    put_whole(json, "every", info->every ? (int64_t)info->every : -1);
    put_real(json, "overhead_budget", info->overhead_budget > 0 ? info->overhead_budget : NAN);
    put_real(json, "overhead_estimate_low", info->overhead_low);
    put_real(json, "overhead_estimate_high", info->overhead_high);
    yajl_gen_map_close(json);
    open_object(json, "losses");
#define PUT_COUNT(field) put_whole(json, #field, (int64_t)info->field);
    LAP_LOSS_COUNTS(PUT_COUNT)
    yajl_gen_map_close(json);
}

static void put_frame_figures(yajl_gen json, const lap_part_report *part) {
    const gpulap_summary *summary = part->summary;
    put_text(json, "rule", lap_boundary_name(lap_whole_summary(summary)->rule));
    put_reason(json, "reason", summary->reason);
    put_real(json, "max_fps", summary->max_fps);
    put_whole(json, "warm_up", (int64_t)lap_whole_summary(summary)->warm_up_frames);
    put_whole(json, "settled_p50_ns", lap_whole_summary(summary)->settled_p50_ns);
    bool correlated = summary->clock.uncertainty_ns != GPULAP_NO_TIME;
    put_real(json, "clock_offset_ns", correlated ? (double)summary->clock.offset_ns : NAN);
    put_whole(json, "clock_uncertainty_ns", summary->clock.uncertainty_ns);
    put_stats(json, "gpu", &summary->gpu);
    put_stats(json, "sum", &summary->sum);
    put_stats(json, "busy", &summary->busy);
    put_stats(json, "span", &summary->span);
    put_stats(json, "cpu", &summary->cpu);
}

/* Several parts have counts and flags in common. Their other figures do not add up. */
static void put_overview(yajl_gen json, const lap_part_report *parts, size_t count) {
    uint64_t seen = 0, timed = 0, dropped = 0;
    bool complete = true, fenced = false;
    for (const lap_part_report *part = parts; part < parts + count; part++) {
        seen += part->summary->frames_seen;
        timed += part->summary->frames_timed;
        dropped += part->summary->frames_dropped;
        complete &= part->complete;
        fenced |= part->summary->info->detail == GPULAP_DETAIL_FENCE;
    }
    put_flag(json, "complete", complete);
    put_text(json, "source", fenced ? "fence" : "timestamps");
    if (count == 1) {
        put_text(json, "program", *parts->program ? parts->program : NULL);
        put_info(json, parts->summary->info);
    }
    open_object(json, "frames");
    put_whole(json, "seen", (int64_t)seen);
    put_whole(json, "timed", (int64_t)timed);
    put_whole(json, "dropped", (int64_t)dropped);
    if (count == 1)
        put_frame_figures(json, parts);
    yajl_gen_map_close(json);
}

static void open_item(yajl_gen json, size_t part, const char *key, const char *text) {
    yajl_gen_map_open(json);
    put_text(json, key, text);
    put_whole(json, "part", (int64_t)part);
}

static void put_scopes(yajl_gen json, const lap_report *report) {
    open_list(json, "scopes");
    for (size_t part = 0, listed = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        const gpulap_scope_summary *scope;
        for (size_t index = 0; (scope = gpulap_summary_scope(summary, index)); index++) {
            open_item(json, part, "name", scope->name);
            put_text(json, "kind", gpulap_kind_name(scope->kind));
            put_whole(json, "parent", scope->parent < 0 ? -1 : (int64_t)listed + scope->parent);
            put_whole(json, "calls", (int64_t)scope->calls);
            put_whole(json, "unmeasured", (int64_t)scope->unmeasured);
            put_reason(json, "reason", scope->reason);
            put_text(json, "source", gpulap_source_name(scope->source));
            put_text(json, "activity", gpulap_activity_name(scope->activity));
            put_flag(json, "disturbs", scope->source == GPULAP_SOURCE_IN_PASS_STAMPS);
            put_real(json, "share", scope->share);
            put_stats(json, "gpu", &scope->gpu);
            put_stats(json, "cpu", &scope->cpu);
            yajl_gen_map_close(json);
        }
        listed += summary->scope_count;
    }
    yajl_gen_array_close(json);
}

static void put_counters(yajl_gen json, const lap_report *report) {
    open_list(json, "counters");
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        const gpulap_counter_summary *counter;
        for (size_t index = 0; (counter = gpulap_summary_counter(summary, index)); index++) {
            open_item(json, part, "name", counter->name);
            put_whole(json, "count", (int64_t)counter->count);
            put_real(json, "p50", counter->p50);
            put_real(json, "p95", counter->p95);
            put_real(json, "total", counter->total);
            yajl_gen_map_close(json);
        }
    }
    yajl_gen_array_close(json);
}

static void put_findings(yajl_gen json, const lap_report *report) {
    open_list(json, "findings");
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_finding *finding;
        for (size_t index = 0;
             (finding = gpulap_summary_finding(report->parts[part].summary, index)); index++) {
            open_item(json, part, "id", finding->id);
            put_text(json, "message", lap_finding_message(finding).text);
            put_text(json, "symptom", finding->symptom);
            put_text(json, "evidence", finding->evidence);
            put_text(json, "next_step", finding->next_step);
            yajl_gen_map_close(json);
        }
    }
    yajl_gen_array_close(json);
}

static void put_hitches(yajl_gen json, const lap_report *report) {
    open_list(json, "hitches");
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_hitch *hitch;
        for (size_t index = 0; (hitch = gpulap_summary_hitch(report->parts[part].summary, index));
             index++) {
            yajl_gen_map_open(json);
            put_whole(json, "frame", (int64_t)hitch->frame);
            put_whole(json, "part", (int64_t)part);
            put_whole(json, "interval_ns", hitch->interval_ns);
            put_whole(json, "usual_ns", hitch->usual_ns);
            put_whole(json, "pipeline_count", (int64_t)hitch->pipeline_count);
            open_list(json, "pipelines");
            for (size_t at = 0; at < GPULAP_HITCH_PIPELINES && hitch->pipelines[at]; at++)
                put_string(json, hitch->pipelines[at]);
            yajl_gen_array_close(json);
            put_real(json, "uploaded_bytes", hitch->uploaded_bytes);
            put_whole(json, "pipeline_ns", hitch->pipeline_ns);
            put_whole(json, "upload_ns", hitch->upload_ns);
            put_whole(json, "extra_gpu_ns", hitch->extra_gpu_ns);
            put_whole(json, "unexplained_ns", hitch->unexplained_ns);
            yajl_gen_map_close(json);
        }
    }
    yajl_gen_array_close(json);
}

static void put_parts(yajl_gen json, const lap_report *report) {
    open_list(json, "parts");
    for (size_t part = 0; part < report->part_count; part++) {
        yajl_gen_map_open(json);
        put_overview(json, &report->parts[part], 1);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

static void write_text(void *file, const char *text, size_t length) {
    fwrite(text, 1, length, file);
}

void lap_print_json(FILE *file, const lap_report *report) {
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_print_callback, write_text, file);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_map_open(json);
    put_whole(json, "v", 1);
    put_overview(json, report->parts, report->part_count);
    put_scopes(json, report);
    put_counters(json, report);
    open_list(json, "graphs");
    yajl_gen_array_close(json);
    put_findings(json, report);
    put_hitches(json, report);
    put_parts(json, report);
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}
