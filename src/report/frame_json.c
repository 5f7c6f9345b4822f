/* One frame, for the trace. Times count from the frame's own origin on each clock, which keeps them
 * exact in JavaScript. What is missing or usual is absent, since there are many spans. */
#include "plan/plan.h"
#include "report/history.h"
#include "report/members.h"

static void put_known(lap_json *json, const char *key, int64_t value) {
    if (value >= 0)
        lap_json_whole(json, key, value);
}

static bool is_drawn_on_gpu(const gpulap_span *span) {
    return lap_is_placed(span) && span->gpu_begin_ns != LAP_NO_BEGIN;
}

static int64_t gpu_origin_of(const lap_frame *frame) {
    int64_t origin = INT64_MAX;
    for (size_t index = 0; index < frame->spans.count; index++)
        if (is_drawn_on_gpu(&frame->spans.items[index]))
            origin = LAP_MIN(origin, frame->spans.items[index].gpu_begin_ns);
    return origin;
}

static void put_span(lap_json *json, const gpulap_frame *frame, const gpulap_span *span,
                     int64_t gpu_origin, int64_t scope) {
    int64_t cpu_origin = frame->cpu_begin_ns;
    lap_json_open_object(json, NULL);
    lap_json_text(json, "name", span->name);
    lap_json_text(json, "kind", gpulap_kind_name(span->kind));
    put_known(json, "scope", scope);
    put_known(json, "parent", span->parent);
    put_known(json, "node", (int64_t)span->node - 1);
    if (span->thread > 1)
        lap_json_whole(json, "thread", span->thread);
    if (span->submit)
        lap_json_whole(json, "submit", span->submit);
    if (span->queue)
        lap_json_whole(json, "queue", span->queue);
    if (span->activity != GPULAP_ACTIVITY_OTHER)
        lap_json_text(json, "activity", gpulap_activity_name(span->activity));
    if (span->source != GPULAP_SOURCE_NONE)
        lap_json_text(json, "source", gpulap_source_name(span->source));
    if (lap_counts_toward(frame, span))
        lap_json_flag(json, "counted", true);
    if (span->cpu_ns != GPULAP_NO_TIME && span->cpu_begin_ns != LAP_NO_BEGIN &&
        cpu_origin != LAP_NO_BEGIN)
        lap_json_signed(json, "cpu_at", span->cpu_begin_ns - cpu_origin);
    put_known(json, "cpu_ns", span->cpu_ns);
    if (is_drawn_on_gpu(span))
        lap_json_whole(json, "gpu_at", span->gpu_begin_ns - gpu_origin);
    lap_json_time(json, "gpu_ns", span->gpu, span->reason);
    lap_json_close_object(json);
}

/* A node that ran has a span, and those come in schedule order. */
static void put_skipped(lap_json *json, const lap_frame *frame, const lap_graph_run *run) {
    const gpulap_span *spans = frame->spans.items;
    size_t at = run->span + 1, count = frame->spans.count;
    lap_json_open_list(json, "skipped");
    for (uint32_t node = 0; run->times_nodes && node < run->plan->scheduled_count; node++) {
        while (at < count && spans[at].parent >= (int32_t)run->span &&
               !(lap_is_node_of(spans, at, run) && spans[at].node > node))
            at++;
        if (at == count && count < frame->view.span_count)
            break;
        if (at < count && lap_is_node_of(spans, at, run) && spans[at].node == node + 1)
            continue;
        const gpulap_plan_node *skipped = gpulap_plan_node_at(run->plan, node);
        lap_json_open_object(json, NULL);
        lap_json_text(json, "name", skipped->id);
        lap_json_text(json, "kind", gpulap_kind_name(skipped->kind));
        lap_json_whole(json, "node", node);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

/* The summary has only each graph's latest plan. */
static bool has_plan(const gpulap_summary *summary, const gpulap_plan *plan) {
    const gpulap_graph_summary *graph;
    for (size_t index = 0; (graph = gpulap_summary_graph(summary, index)); index++)
        if (strcmp(graph->plan->id, plan->id) == 0)
            return lap_plan_shape(graph->plan) == lap_plan_shape(plan);
    return false;
}

static void put_runs(lap_json *json, const lap_frame *frame, const gpulap_summary *summary) {
    lap_json_open_list(json, "runs");
    for (size_t index = 0; index < frame->runs.count; index++) {
        const lap_graph_run *run = &frame->runs.items[index];
        lap_json_open_object(json, NULL);
        lap_json_text(json, "graph", run->plan->id);
        lap_json_whole(json, "span", run->span);
        lap_json_flag(json, "times_nodes", run->times_nodes);
        lap_json_flag(json, "latest_plan", has_plan(summary, run->plan));
        put_skipped(json, frame, run);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

/* Where the GPU's origin falls on the CPU's axis. A fence's times are on the CPU's clock already.
 */
static void put_alignment(lap_json *json, const gpulap_frame *view, int64_t gpu_origin,
                          int64_t resolution_ns) {
    bool fenced = view->detail == GPULAP_DETAIL_FENCE;
    if (gpu_origin == INT64_MAX || view->cpu_begin_ns == LAP_NO_BEGIN ||
        (!fenced && view->clock.uncertainty_ns == GPULAP_NO_TIME))
        return;
    lap_json_open_object(json, "alignment");
    lap_json_real(json, "gpu_origin_at",
                  (double)(gpu_origin - view->cpu_begin_ns) +
                      (fenced ? 0 : (double)view->clock.offset_ns));
    lap_json_real(json, "uncertainty_ns",
                  fenced ? 0
                         : (double)view->clock.uncertainty_ns + (double)LAP_MAX(resolution_ns, 0));
    lap_json_close_object(json);
}

void lap_json_frame(lap_json *json, const lap_kept_frame *kept, const lap_part_report *part) {
    const lap_frame *frame = &kept->frame;
    const gpulap_summary *summary = part->summary;
    const gpulap_frame *view = &frame->view;
    int64_t gpu_origin = gpu_origin_of(frame);
    lap_json_whole(json, "number", (int64_t)view->number);
    lap_json_text(json, "detail", gpulap_detail_name(view->detail));
    if (lap_is_tail(frame))
        lap_json_flag(json, "tail", true);
    if (view->reference)
        lap_json_flag(json, "reference", true);
    lap_json_time(json, "gpu_ns", view->gpu, view->reason);
    put_known(json, "sum_ns", view->sum_ns);
    put_known(json, "busy_ns", view->busy_ns);
    put_known(json, "span_ns", view->span_ns);
    put_known(json, "cpu_ns", view->cpu_ns);
    put_alignment(json, view, gpu_origin, summary->info->resolution_ns);
    if (view->span_count > frame->spans.count)
        lap_json_whole(json, "spans_left_out", (int64_t)(view->span_count - frame->spans.count));
    lap_json_open_list(json, "spans");
    for (size_t index = 0; index < frame->spans.count; index++)
        put_span(json, view, &frame->spans.items[index], gpu_origin,
                 lap_scope_of_row(&part->history->passes, kept->rows.items[index]));
    lap_json_close_list(json);
    put_runs(json, frame, summary);
    lap_json_open_list(json, "counters");
    for (size_t index = 0; index < frame->counters.count; index++) {
        lap_json_open_object(json, NULL);
        lap_json_text(json, "name", frame->counters.items[index].name);
        lap_json_real(json, "value", frame->counters.items[index].value);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}
