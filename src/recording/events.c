#include "recording/events.h"

#include "recording/format.h"
#include "recording/work_events.h"
#include "timeline/sort.h"

#include <errno.h>
#include <math.h>

static void put_ns(lap_output *out, const char *before, int64_t ns) {
    if (ns != GPULAP_NO_TIME)
        lap_put_unsigned(out, before, (uint64_t)ns);
}

static void put_flag(lap_output *out, const char *before, bool flag) {
    lap_put(out, before);
    lap_put(out, flag ? "true" : "false");
}

static void put_reason(lap_output *out, const char *before, gpulap_reason reason) {
    if (reason != GPULAP_MEASURED)
        lap_put_string(out, before, gpulap_reason_name(reason));
}

static void put_sharing(lap_output *out, const gpulap_info *info) {
    if (info->sharing != GPULAP_SHARING_UNCHECKED)
        lap_put_string(out, ",\"sharing\":", gpulap_sharing_name(info->sharing));
    if (info->sharing != GPULAP_SHARING_SHARED)
        return;
    lap_put_real(out, ",\"shared_fraction\":", info->shared_fraction);
    if (info->rivals)
        lap_put_string(out, ",\"rivals\":", info->rivals);
}

static void put_errors(lap_output *out, const gpulap_info *info) {
    if (!info->errors_watched)
        return;
    lap_put_unsigned(out, ",\"validation_errors\":", info->validation_errors);
    lap_put_unsigned(out, ",\"memory_errors\":", info->memory_errors);
    if (info->first_error)
        lap_put_string(out, ",\"first_error\":", info->first_error);
}

/* The part of the info that can change as a program runs. */
static void put_state(lap_events *events, const gpulap_info *info) {
    lap_output *out = &events->output;
    lap_put_string(out, "\"detail\":", gpulap_detail_name(info->detail));
    put_reason(out, ",\"fallback\":", info->fallback);
    put_flag(out, ",\"late_resolve\":", info->late_resolve);
    put_flag(out, ",\"device_lost\":", info->device_lost);
    put_ns(out, ",\"resolution_ns\":", info->resolution_ns);
    put_ns(out, ",\"floor_low_ns\":", info->fence_floor.low_ns);
    put_ns(out, ",\"floor_high_ns\":", info->fence_floor.high_ns);
    if (!isnan(info->tick_ns))
        lap_put_real(out, ",\"tick_ns\":", info->tick_ns);
    if (info->stated_tick_ns > 0)
        lap_put_real(out, ",\"stated_tick_ns\":", info->stated_tick_ns);
    if (info->begins_together)
        put_flag(out, ",\"begins_together\":", true);
    if (info->window_ended)
        put_flag(out, ",\"window_ended\":", true);
    put_sharing(out, info);
    put_errors(out, info);
    lap_put_unsigned(out, ",\"every\":", info->every);
    if (info->overhead_high > 0) {
        lap_put_real(out, ",\"overhead_low\":", info->overhead_low);
        lap_put_real(out, ",\"overhead_high\":", info->overhead_high);
    }
#define PUT_COUNT(field) lap_put_unsigned(out, ",\"" #field "\":", info->field);
    LAP_LOSS_COUNTS(PUT_COUNT)
    events->written = *info;
}

static bool same_state(const gpulap_info *a, const gpulap_info *b) {
#define SAME_COUNT(field) &&a->field == b->field
    return a->detail == b->detail && a->late_resolve == b->late_resolve &&
           a->device_lost == b->device_lost && a->resolution_ns == b->resolution_ns &&
           a->stated_tick_ns == b->stated_tick_ns && a->begins_together == b->begins_together &&
           a->sharing == b->sharing && a->rivals == b->rivals &&
           a->validation_errors == b->validation_errors && a->memory_errors == b->memory_errors &&
           a->fence_floor.ns == b->fence_floor.ns LAP_LOSS_COUNTS(SAME_COUNT);
}

/* Leaves its args open. */
static void begin_metadata(lap_output *out, const char *name, uint64_t process) {
    lap_put_string(out, "{\"name\":", name);
    lap_put_unsigned(out, ",\"ph\":\"M\",\"pid\":", process);
    lap_put(out, ",\"args\":{");
}

static void put_process_name(lap_output *out, uint64_t process, const char *name) {
    begin_metadata(out, "process_name", process);
    lap_put_string(out, "\"name\":", name);
    lap_put(out, "}},\n");
}

static void put_thread_name(lap_output *out, uint64_t process, uint32_t lane, const char *name) {
    lap_put_unsigned(out, "{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":", process);
    lap_put_unsigned(out, ",\"tid\":", lane);
    lap_put_string(out, ",\"args\":{\"name\":", name);
    lap_put(out, "}},\n");
}

void lap_put_header(lap_events *events, const gpulap_info *info, const char *program) {
    lap_output *out = &events->output;
    lap_put(out, events->part == 0 ? "[\n" : "");
    begin_metadata(out, "gpulap", LAP_CPU_PROCESS(events->part));
    lap_put_unsigned(out, "\"version\":", LAP_FORMAT_VERSION);
    lap_put_string(out, ",\"written_by\":", GPULAP_VERSION);
    if (program)
        lap_put_string(out, ",\"program\":", program);
    if (info->host != GPULAP_HOST_UNKNOWN)
        lap_put_string(out, ",\"host\":", gpulap_host_name(info->host));
    lap_put_string(out, ",\"device\":", info->device);
    lap_put_string(out, ",\"driver\":", info->driver);
    lap_put_string(out, ",\"backend\":", info->backend);
    put_flag(out, ",\"software\":", info->software);
    put_flag(out, ",\"pass_stamps\":", info->pass_stamps);
    put_flag(out, ",\"encoder_stamps\":", info->encoder_stamps);
    put_flag(out, ",\"in_pass_stamps\":", info->in_pass_stamps);
    if (info->cheap_stamps)
        put_flag(out, ",\"cheap_stamps\":", true);
    if (info->uploads_unseen)
        put_flag(out, ",\"uploads_unseen\":", true);
    if (info->calibrated)
        put_flag(out, ",\"calibrated\":", true);
    if (info->cpu_resolution_ns > 0)
        put_ns(out, ",\"cpu_resolution_ns\":", info->cpu_resolution_ns);
    if (info->copy_bandwidth > 0) {
        lap_put_real(out, ",\"copy_bandwidth\":", info->copy_bandwidth);
        lap_put_unsigned(out, ",\"cache_bytes\":", info->cache_bytes);
    }
    if (info->overhead_budget > 0)
        lap_put_real(out, ",\"overhead_budget\":", info->overhead_budget);
    lap_put_string(out, ",\"requested\":", gpulap_detail_name(info->requested));
    lap_put(out, ",");
    put_state(events, info);
    lap_put(out, "}},\n");
    put_process_name(out, LAP_CPU_PROCESS(events->part), "CPU");
    put_process_name(out, LAP_GPU_PROCESS(events->part),
                     info->calibrated ? "GPU (on the CPU's clock)" : "GPU (its own clock)");
    put_thread_name(out, LAP_CPU_PROCESS(events->part), 0, "frames");
}

void lap_put_state(lap_events *events, const gpulap_info *info) {
    begin_metadata(&events->output, "gpulap_state", LAP_CPU_PROCESS(events->part));
    put_state(events, info);
    lap_put(&events->output, "}},\n");
}

void lap_put_end(lap_events *events, const gpulap_info *info, bool closes_list) {
    begin_metadata(&events->output, "gpulap_end", LAP_CPU_PROCESS(events->part));
    put_state(events, info);
    lap_put(&events->output, closes_list ? "}}\n]\n" : "}},\n");
}

/* A span is drawn once: on the GPU's track if it has a place there, else on its thread's. */
static lap_interval drawn_interval(const gpulap_span *span, int64_t gpu_shift_ns) {
    if (lap_is_placed(span)) {
        int64_t begin_ns = span->gpu_begin_ns + gpu_shift_ns;
        return (lap_interval){begin_ns, begin_ns + span->gpu.high_ns};
    }
    return (lap_interval){span->cpu_begin_ns, span->cpu_begin_ns + LAP_MAX(span->cpu_ns, 0)};
}

static bool drawn_before(const void *first, const void *second) {
    const lap_placement *a = first, *b = second;
    return a->interval.begin != b->interval.begin ? a->interval.begin < b->interval.begin
                                                  : a->interval.end > b->interval.end;
}

static bool listed_before(const void *first, const void *second) {
    return ((const lap_placement *)first)->span < ((const lap_placement *)second)->span;
}

static void put_lane_name(lap_events *events, uint32_t lane, lap_lane_owner owner) {
    char name[32] = "queue";
    if (!owner.on_gpu || owner.number > 0)
        snprintf(name, sizeof name, "%s %u", owner.on_gpu ? "queue" : "thread",
                 (unsigned)owner.number);
    put_thread_name(&events->output,
                    owner.on_gpu ? LAP_GPU_PROCESS(events->part) : LAP_CPU_PROCESS(events->part),
                    lane, name);
}

static void choose_lanes(lap_events *events, const lap_spans *spans, int64_t gpu_shift_ns) {
    lap_placement *placements = events->placements.items;
    for (uint32_t index = 0; index < spans->count; index++)
        placements[index] =
            (lap_placement){drawn_interval(&spans->items[index], gpu_shift_ns), index, 0};
    lap_sort(placements, spans->count, sizeof *placements, drawn_before);
    for (size_t index = 0; index < spans->count; index++) {
        const gpulap_span *span = &spans->items[placements[index].span];
        lap_lane_owner owner = {lap_is_placed(span),
                                lap_is_placed(span) ? span->queue : span->thread};
        uint32_t known = events->lanes.opened;
        placements[index].lane = lap_choose_lane(&events->lanes, owner, placements[index].interval);
        if (placements[index].lane > known)
            put_lane_name(events, placements[index].lane, owner);
    }
    lap_sort(placements, spans->count, sizeof *placements, listed_before);
}

static void put_gpu_time(lap_output *out, gpulap_time time, gpulap_reason reason) {
    put_ns(out, ",\"gpu_ns\":", time.ns);
    if (time.low_ns != time.high_ns) {
        put_ns(out, ",\"low_ns\":", time.low_ns);
        put_ns(out, ",\"high_ns\":", time.high_ns);
    }
    put_reason(out, ",\"reason\":", reason);
}

static void put_span(lap_events *events, const lap_frame *frame, lap_placement at) {
    const gpulap_span *span = &frame->spans.items[at.span];
    lap_output *out = &events->output;
    bool placed = lap_is_placed(span), lasts = placed || span->cpu_ns != GPULAP_NO_TIME;
    lap_put_string(out, "{\"name\":", span->name);
    lap_put_string(out, ",\"cat\":", gpulap_kind_name(span->kind));
    lap_put_unsigned(out, lasts ? ",\"ph\":\"X\",\"pid\":" : ",\"ph\":\"i\",\"pid\":",
                     placed ? LAP_GPU_PROCESS(events->part) : LAP_CPU_PROCESS(events->part));
    lap_put_unsigned(out, ",\"tid\":", at.lane);
    lap_put_microseconds(out, ",\"ts\":", at.interval.begin);
    if (lasts)
        lap_put_microseconds(out, ",\"dur\":", at.interval.end - at.interval.begin);
    lap_put_unsigned(out, ",\"args\":{\"frame\":", frame->view.number);
    if (span->parent >= 0)
        lap_put_unsigned(out, ",\"parent\":", (uint64_t)span->parent);
    lap_put_unsigned(out, ",\"thread\":", span->thread);
    if (span->node)
        lap_put_unsigned(out, ",\"node\":", span->node - 1);
    if (span->submit)
        lap_put_unsigned(out, ",\"submit\":", span->submit);
    if (span->queue)
        lap_put_unsigned(out, ",\"queue\":", span->queue);
    if (placed) {
        lap_put_string(out, ",\"source\":", gpulap_source_name(span->source));
        put_ns(out, ",\"cpu_begin_ns\":", span->cpu_begin_ns);
    }
    if (span->activity != GPULAP_ACTIVITY_OTHER)
        lap_put_string(out, ",\"activity\":", gpulap_activity_name(span->activity));
    put_ns(out, ",\"cpu_ns\":", span->cpu_ns);
    put_gpu_time(out, span->gpu, span->reason);
    if (span->workload)
        lap_put_workload(out, lap_workload_of(frame, span));
    if (span->begin_tick || span->end_tick) {
        /* A string, since tools that hold numbers as doubles would round them. */
        lap_put_unsigned(out, ",\"ticks\":\"", span->begin_tick);
        lap_put_unsigned(out, " ", span->end_tick);
        lap_put(out, "\"");
    }
    lap_put(out, "}},\n");
}

static void put_counter(lap_events *events, const gpulap_counter *counter, int64_t at_ns) {
    lap_output *out = &events->output;
    lap_put_string(out, "{\"name\":", counter->name);
    lap_put_unsigned(out,
                     ",\"cat\":\"counter\",\"ph\":\"C\",\"pid\":", LAP_CPU_PROCESS(events->part));
    lap_put_microseconds(out, ",\"ts\":", at_ns);
    lap_put_real(out, ",\"args\":{\"value\":", counter->value);
    lap_put(out, "}},\n");
}

/* It follows its spans and counters, so a reader that meets it has the whole frame. */
static void put_frame_event(lap_events *events, const lap_frame *whole, int64_t gpu_shift_ns) {
    const gpulap_frame *frame = &whole->view;
    lap_output *out = &events->output;
    lap_put_unsigned(out, "{\"name\":\"frame\",\"cat\":\"frame\",\"ph\":\"X\",\"pid\":",
                     LAP_CPU_PROCESS(events->part));
    lap_put_microseconds(out, ",\"tid\":0,\"ts\":", frame->cpu_begin_ns);
    lap_put_microseconds(out, ",\"dur\":", LAP_MAX(frame->cpu_ns, 0));
    lap_put_unsigned(out, ",\"args\":{\"frame\":", frame->number);
    lap_put_unsigned(out, ",\"spans\":", frame->span_count);
    lap_put_string(out, ",\"detail\":", gpulap_detail_name(frame->detail));
    if (frame->reference)
        put_flag(out, ",\"reference\":", true);
    if (whole->ended_by != LAP_BY_CALL)
        lap_put_string(out, ",\"ended_by\":", lap_boundary_name(whole->ended_by));
    put_ns(out, ",\"cpu_ns\":", frame->cpu_ns);
    if (whole->rest_ns > 0)
        put_ns(out, ",\"rest_ns\":", whole->rest_ns);
    if (whole->untimed_ns > 0)
        put_ns(out, ",\"untimed_ns\":", whole->untimed_ns);
    if (whole->inner_readbacks > 0)
        lap_put_unsigned(out, ",\"inner_readbacks\":", whole->inner_readbacks);
    put_gpu_time(out, frame->gpu, frame->reason);
    put_ns(out, ",\"sum_ns\":", frame->sum_ns);
    put_ns(out, ",\"busy_ns\":", frame->busy_ns);
    put_ns(out, ",\"span_ns\":", frame->span_ns);
    put_ns(out, ",\"longest_submit_ns\":", frame->longest_submit_ns);
    lap_put_holdings(out, &whole->holdings);
    if (frame->clock.uncertainty_ns != GPULAP_NO_TIME) {
        lap_put_real(out, ",\"offset_ns\":", (double)(frame->clock.offset_ns - gpu_shift_ns));
        put_ns(out, ",\"uncertainty_ns\":", frame->clock.uncertainty_ns);
    }
    lap_put(out, "}},\n");
}

void lap_put_frame(lap_events *events, const lap_frame *frame, const gpulap_info *info) {
    lap_output *out = &events->output;
    if (!LAP_RESERVE(events->allocator, events->placements, frame->spans.count)) {
        lap_output_flush(out);
        out->failure = ENOMEM;
        return;
    }
    /* Only a count changes between unsampled frames, and it can wait. */
    if (frame->view.reason != GPULAP_REASON_NOT_SAMPLED && !same_state(&events->written, info))
        lap_put_state(events, info);
    /* A calibrated device's work is drawn on the CPU's clock, so that viewers line the two up. */
    int64_t gpu_shift_ns = info->calibrated ? frame->view.clock.offset_ns : 0;
    lap_put_new_entries(out, LAP_CPU_PROCESS(events->part), frame, events->entries);
    choose_lanes(events, &frame->spans, gpu_shift_ns);
    for (size_t index = 0; index < frame->spans.count; index++)
        put_span(events, frame, events->placements.items[index]);
    for (size_t index = 0; index < frame->runs.count; index++)
        lap_put_run(out, &events->plans, &frame->runs.items[index]);
    for (size_t index = 0; index < frame->counters.count; index++)
        put_counter(events, &frame->counters.items[index], frame->view.cpu_begin_ns);
    lap_put_accounts(out, LAP_CPU_PROCESS(events->part), &frame->accounts);
    put_frame_event(events, frame, gpu_shift_ns);
}
