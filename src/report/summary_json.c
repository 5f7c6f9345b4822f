/* The report for scripts. docs/reference/report.md lists its fields, and released ones never
 * change. */
#include "report/members.h"

#include "recording/format.h"
#include "report/report.h"

#include <math.h>

static void put_method(lap_json *json, const gpulap_info *info) {
    lap_json_open_object(json, "device");
    lap_json_text(json, "name", info->device);
    lap_json_text(json, "driver", info->driver);
    lap_json_text(json, "backend", info->backend);
    lap_json_flag(json, "software", info->software);
    lap_json_flag(json, "lost", info->device_lost);
    lap_json_flag(json, "pass_stamps", info->pass_stamps);
    lap_json_flag(json, "encoder_stamps", info->encoder_stamps);
    lap_json_flag(json, "in_pass_stamps", info->in_pass_stamps);
    lap_json_flag(json, "calibrated", info->calibrated);
    lap_json_real(json, "tick_ns", info->tick_ns);
    lap_json_real(json, "stated_tick_ns", info->stated_tick_ns > 0 ? info->stated_tick_ns : NAN);
    lap_json_flag(json, "begins_together", info->begins_together);
    lap_json_text(json, "sharing", gpulap_sharing_name(info->sharing));
    lap_json_text(json, "rivals", info->rivals);
    lap_json_whole(json, "resolution_ns", info->resolution_ns);
    lap_json_whole(json, "cpu_resolution_ns",
                   info->cpu_resolution_ns ? info->cpu_resolution_ns : -1);
    lap_json_whole(json, "fence_floor_low_ns", info->fence_floor.low_ns);
    lap_json_whole(json, "fence_floor_high_ns", info->fence_floor.high_ns);
    lap_json_close_object(json);
    lap_json_open_object(json, "sampling");
    lap_json_whole(json, "every", info->every ? (int64_t)info->every : -1);
    lap_json_real(json, "overhead_budget", info->overhead_budget > 0 ? info->overhead_budget : NAN);
    lap_json_real(json, "overhead_estimate_low", info->overhead_low);
    lap_json_real(json, "overhead_estimate_high", info->overhead_high);
    lap_json_close_object(json);
}

static void put_bandwidth(lap_json *json, const gpulap_info *info) {
    if (!(info->copy_bandwidth > 0)) {
        lap_json_text(json, "copy_bandwidth", NULL);
        return;
    }
    lap_json_open_object(json, "copy_bandwidth");
    lap_json_real(json, "bytes_per_second", info->copy_bandwidth);
    lap_json_whole(json, "cache_bytes", (int64_t)info->cache_bytes);
    lap_json_close_object(json);
}

static void put_errors(lap_json *json, const gpulap_info *info) {
    if (!info->errors_watched) {
        lap_json_text(json, "errors", NULL);
        return;
    }
    lap_json_open_object(json, "errors");
    lap_json_whole(json, "validation", (int64_t)info->validation_errors);
    lap_json_whole(json, "out_of_memory", (int64_t)info->memory_errors);
    lap_json_text(json, "first", info->first_error);
    lap_json_close_object(json);
}

static void put_info(lap_json *json, const gpulap_info *info) {
    bool known = !info->imported;
    lap_json_text(json, "imported_from", known ? NULL : "wgpu-profiler");
    lap_json_text(json, "host", info->host ? gpulap_host_name(info->host) : NULL);
    lap_json_text(json, "detail", known ? gpulap_detail_name(info->detail) : NULL);
    lap_json_text(json, "requested_detail", known ? gpulap_detail_name(info->requested) : NULL);
    lap_json_reason(json, "fallback", info->fallback);
    if (known) {
        put_method(json, info);
    } else {
        lap_json_text(json, "device", NULL);
        lap_json_text(json, "sampling", NULL);
    }
    put_bandwidth(json, info);
    put_errors(json, info);
    lap_json_open_object(json, "losses");
#define PUT_COUNT(field) lap_json_whole(json, #field, (int64_t)info->field);
    LAP_LOSS_COUNTS(PUT_COUNT)
    lap_json_close_object(json);
}

static void put_distortion(lap_json *json, gpulap_time added) {
    if (added.high_ns == GPULAP_NO_TIME) {
        lap_json_text(json, "distortion", NULL);
        return;
    }
    lap_json_open_object(json, "distortion");
    lap_json_flag(json, "taken_out", added.ns != GPULAP_NO_TIME);
    lap_json_whole(json, "ns", added.ns);
    lap_json_whole(json, "low_ns", added.low_ns);
    lap_json_whole(json, "high_ns", added.high_ns);
    lap_json_close_object(json);
}

static void put_frame_figures(lap_json *json, const lap_part_report *part) {
    const gpulap_summary *summary = part->summary;
    lap_json_text(json, "rule",
                  summary->info->imported ? NULL
                                          : lap_boundary_name(lap_whole_summary(summary)->rule));
    lap_json_reason(json, "reason", summary->reason);
    lap_json_real(json, "max_fps", summary->max_fps);
    lap_json_whole(json, "warm_up", (int64_t)lap_whole_summary(summary)->warm_up_frames);
    lap_json_whole(json, "settled_p50_ns", lap_whole_summary(summary)->settled_p50_ns);
    bool correlated = summary->clock.uncertainty_ns != GPULAP_NO_TIME;
    lap_json_real(json, "clock_offset_ns", correlated ? (double)summary->clock.offset_ns : NAN);
    lap_json_whole(json, "clock_uncertainty_ns", summary->clock.uncertainty_ns);
    lap_json_stats(json, "gpu", &summary->gpu);
    lap_json_mean(json, "gpu_mean", summary->gpu_mean);
    lap_json_stats(json, "sum", &summary->sum);
    lap_json_stats(json, "busy", &summary->busy);
    lap_json_stats(json, "span", &summary->span);
    lap_json_stats(json, "cpu", &summary->cpu);
    lap_json_stats(json, "undisturbed", &summary->undisturbed);
    lap_json_stats(json, "reference", &summary->reference);
    lap_json_stats(json, "stamped", &summary->stamped);
    put_distortion(json, summary->distortion);
}

static void put_start_up(lap_json *json, const lap_start_up *start) {
    if (start->frames == 0) {
        lap_json_text(json, "start_up", NULL);
        return;
    }
    lap_json_open_object(json, "start_up");
    lap_json_whole(json, "frames", (int64_t)start->frames);
    lap_json_whole(json, "ns", start->ns);
    lap_json_whole(json, "pipeline_count", (int64_t)start->pipeline_count);
    lap_json_whole(json, "pipeline_ns", start->pipeline_ns);
    lap_json_whole(json, "gpu_ns", start->gpu_ns);
    lap_json_close_object(json);
}

/* Several parts have counts and flags in common. Their other figures do not add up. */
static void put_overview(lap_json *json, const lap_part_report *parts, size_t count) {
    uint64_t seen = 0, timed = 0, dropped = 0;
    bool complete = true, fenced = false;
    for (const lap_part_report *part = parts; part < parts + count; part++) {
        seen += part->summary->frames_seen;
        timed += part->summary->frames_timed;
        dropped += part->summary->frames_dropped;
        complete &= part->complete;
        fenced |= part->summary->info->detail == GPULAP_DETAIL_FENCE;
    }
    lap_json_flag(json, "complete", complete);
    lap_json_text(json, "source", fenced ? "fence" : "timestamps");
    if (count == 1) {
        lap_json_text(json, "program", *parts->program ? parts->program : NULL);
        put_info(json, parts->summary->info);
    }
    lap_json_open_object(json, "frames");
    lap_json_whole(json, "seen", (int64_t)seen);
    lap_json_whole(json, "timed", (int64_t)timed);
    lap_json_whole(json, "dropped", (int64_t)dropped);
    if (count == 1)
        put_frame_figures(json, parts);
    lap_json_close_object(json);
    if (count > 1)
        return;
    put_start_up(json, &lap_whole_summary(parts->summary)->start_up);
    lap_json_memory(json, &lap_whole_summary(parts->summary)->memory);
}

static void open_item(lap_json *json, size_t part, const char *key, const char *text) {
    lap_json_open_object(json, NULL);
    lap_json_text(json, key, text);
    lap_json_whole(json, "part", (int64_t)part);
}

static void put_scopes(lap_json *json, const lap_report *report) {
    lap_json_open_list(json, "scopes");
    for (size_t part = 0, listed = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        const gpulap_scope_summary *scope;
        for (size_t index = 0; (scope = gpulap_summary_scope(summary, index)); index++) {
            open_item(json, part, "name", scope->name);
            lap_json_text(json, "kind", gpulap_kind_name(scope->kind));
            lap_json_whole(json, "parent",
                           scope->parent < 0 ? -1 : (int64_t)listed + scope->parent);
            lap_json_whole(json, "calls", (int64_t)scope->calls);
            lap_json_whole(json, "unmeasured", (int64_t)scope->unmeasured);
            lap_json_whole(json, "references", (int64_t)scope->references);
            lap_json_reason(json, "reason", scope->reason);
            lap_json_text(json, "source", gpulap_source_name(scope->source));
            lap_json_text(json, "activity", gpulap_activity_name(scope->activity));
            lap_json_flag(json, "disturbs", scope->source == GPULAP_SOURCE_IN_PASS_STAMPS);
            lap_json_real(json, "share", scope->share);
            lap_json_stats(json, "gpu", &scope->gpu);
            lap_json_stats(json, "cpu", &scope->cpu);
            lap_json_mean(json, "gpu_mean", scope->gpu_mean);
            lap_json_mean(json, "cpu_mean", scope->cpu_mean);
            lap_json_work(json, scope);
            lap_json_close_object(json);
        }
        listed += summary->scope_count;
    }
    lap_json_close_list(json);
}

static void put_counters(lap_json *json, const lap_report *report) {
    lap_json_open_list(json, "counters");
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        const gpulap_counter_summary *counter;
        for (size_t index = 0; (counter = gpulap_summary_counter(summary, index)); index++) {
            open_item(json, part, "name", counter->name);
            lap_json_counter(json, counter);
            lap_json_close_object(json);
        }
    }
    lap_json_close_list(json);
}

static void put_graphs(lap_json *json, const lap_report *report) {
    lap_json_open_list(json, "graphs");
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_graph_summary *graph;
        for (size_t index = 0; (graph = gpulap_summary_graph(report->parts[part].summary, index));
             index++) {
            open_item(json, part, "id", graph->plan->id);
            lap_json_graph(json, graph);
            lap_json_close_object(json);
        }
    }
    lap_json_close_list(json);
}

static void put_finding_scopes(lap_json *json, const lap_finding *finding, size_t first_scope) {
    lap_json_open_list(json, "scopes");
    for (size_t index = 0; index < finding->scope_count; index++)
        lap_json_whole(json, NULL, (int64_t)(first_scope + finding->scopes[index]));
    lap_json_close_list(json);
}

static void put_findings(lap_json *json, const lap_report *report) {
    lap_json_open_list(json, "findings");
    for (size_t part = 0, listed = 0; part < report->part_count; part++) {
        const gpulap_finding *finding;
        for (size_t index = 0;
             (finding = gpulap_summary_finding(report->parts[part].summary, index)); index++) {
            open_item(json, part, "id", finding->id);
            lap_json_text(json, "message", lap_finding_message(finding).text);
            lap_json_text(json, "symptom", finding->symptom);
            lap_json_text(json, "evidence", finding->evidence);
            lap_json_text(json, "next_step", finding->next_step);
            put_finding_scopes(json, lap_whole_finding(finding), listed);
            lap_json_close_object(json);
        }
        listed += report->parts[part].summary->scope_count;
    }
    lap_json_close_list(json);
}

static void put_hitches(lap_json *json, const lap_report *report) {
    lap_json_open_list(json, "hitches");
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_hitch *hitch;
        for (size_t index = 0; (hitch = gpulap_summary_hitch(report->parts[part].summary, index));
             index++) {
            lap_json_open_object(json, NULL);
            lap_json_whole(json, "frame", (int64_t)hitch->frame);
            lap_json_whole(json, "part", (int64_t)part);
            lap_json_whole(json, "interval_ns", hitch->interval_ns);
            lap_json_whole(json, "usual_ns", hitch->usual_ns);
            lap_json_whole(json, "pipeline_count",
                           hitch->pipeline_ns == GPULAP_NO_TIME ? -1
                                                                : (int64_t)hitch->pipeline_count);
            lap_json_open_list(json, "pipelines");
            for (size_t at = 0; at < GPULAP_HITCH_PIPELINES && hitch->pipelines[at]; at++)
                lap_json_string(json, hitch->pipelines[at]);
            lap_json_close_list(json);
            lap_json_real(json, "uploaded_bytes", hitch->uploaded_bytes);
            lap_json_whole(json, "pipeline_ns", hitch->pipeline_ns);
            lap_json_whole(json, "upload_ns", hitch->upload_ns);
            lap_json_whole(json, "extra_gpu_ns", hitch->extra_gpu_ns);
            lap_json_text(json, "scope", hitch->scope);
            lap_json_whole(json, "scope_ns", hitch->scope_ns);
            lap_json_whole(json, "after_builds_ns", hitch->after_builds_ns);
            lap_json_whole(json, "unexplained_ns", hitch->unexplained_ns);
            lap_json_close_object(json);
        }
    }
    lap_json_close_list(json);
}

static void put_parts(lap_json *json, const lap_report *report) {
    lap_json_open_list(json, "parts");
    for (size_t part = 0; part < report->part_count; part++) {
        lap_json_open_object(json, NULL);
        put_overview(json, &report->parts[part], 1);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

void lap_json_report(lap_json *json, const lap_report *report) {
    put_overview(json, report->parts, report->part_count);
    put_scopes(json, report);
    lap_json_kernels(json, report);
    put_counters(json, report);
    put_graphs(json, report);
    put_findings(json, report);
    put_hitches(json, report);
    put_parts(json, report);
    lap_json_shaders(json, report);
}
