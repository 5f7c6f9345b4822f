/* The "graphs" of the report for scripts. */
#include "plan/fields.h"
#include "plan/plan.h"
#include "report/members.h"

static void put_fields(lap_json *json, const void *object, const lap_field *fields) {
    for (const lap_field *field = fields; field->name; field++) {
        lap_field_value value = lap_get_field(object, field);
        if (value.text || !value.present)
            lap_json_text(json, field->name, value.text);
        else if (field->type == LAP_FIELD_FLAG)
            lap_json_flag(json, field->name, value.number != 0);
        else if (field->type == LAP_FIELD_REAL)
            lap_json_real(json, field->name, value.number);
        else
            lap_json_whole(json, field->name, (int64_t)value.number);
    }
}

/* With a NULL key, as an item of a list. */
static void put_object(lap_json *json, const char *key, const void *object,
                       const lap_field *fields) {
    lap_json_open_object(json, key);
    put_fields(json, object, fields);
    lap_json_close_object(json);
}

static void put_list(lap_json *json, const char *key, const void *items, size_t count, size_t size,
                     const lap_field *fields) {
    lap_json_open_list(json, key);
    for (size_t index = 0; index < count; index++)
        put_object(json, NULL, (const char *)items + index * size, fields);
    lap_json_close_list(json);
}

static void put_rolling(lap_json *json, const char *key, gpulap_rolling times) {
    if (times.count == 0) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    lap_json_whole(json, "count", (int64_t)times.count);
    lap_json_whole(json, "latest_ns", times.latest_ns);
    lap_json_whole(json, "p50_ns", times.p50_ns);
    lap_json_whole(json, "p95_ns", times.p95_ns);
    lap_json_close_object(json);
}

static void put_memory(lap_json *json, const gpulap_plan_memory *memory) {
    put_fields(json, memory, lap_memory_fields);
    lap_json_whole(json, "used_count", lap_used_count(memory));
    lap_json_whole(json, "used_bytes", (int64_t)lap_used_bytes(memory));
}

static void put_kind_of_memory(lap_json *json, const char *key, const gpulap_plan_memory *memory) {
    lap_json_open_object(json, key);
    put_memory(json, memory);
    lap_json_close_object(json);
}

static void put_nodes(lap_json *json, const gpulap_graph_summary *graph) {
    lap_json_open_list(json, "nodes");
    const gpulap_plan_node *node;
    for (size_t index = 0; (node = gpulap_plan_node_at(graph->plan, index)); index++) {
        const gpulap_node_summary *times = gpulap_graph_summary_node(graph, index), culled = {0};
        times = times ? times : &culled;
        lap_json_open_object(json, NULL);
        put_fields(json, node, lap_node_fields);
        lap_json_whole(json, "skipped", (int64_t)times->skipped);
        lap_json_reason(json, "reason", times->reason);
        put_rolling(json, "gpu", times->gpu);
        put_rolling(json, "cpu", times->cpu);
        put_object(json, "workload", &node->workload, lap_workload_fields);
        put_list(json, "uses", node->uses, node->use_count, sizeof *node->uses, lap_use_fields);
        put_list(json, "edges", node->edges, node->edge_count, sizeof *node->edges,
                 lap_edge_fields);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

void lap_json_graph(lap_json *json, const gpulap_graph_summary *graph) {
    const gpulap_plan *plan = graph->plan;
    lap_json_whole(json, "encodings", (int64_t)graph->encodings);
    lap_json_whole(json, "compiles", (int64_t)graph->compiles);
    lap_json_whole(json, "failures", (int64_t)graph->failures);
    lap_json_reason(json, "failure", graph->failure);
    lap_json_whole(json, "stale_reads", (int64_t)graph->stale_reads);
    lap_json_whole(json, "timed_passes", graph->timed_passes);
    lap_json_whole(json, "untimed_passes", graph->untimed_passes);
    put_rolling(json, "cpu", graph->cpu);
    put_rolling(json, "sum", graph->sum);
    put_rolling(json, "span", graph->span);
    put_rolling(json, "undisturbed_span", graph->undisturbed_span);
    put_memory(json, &plan->total);
    put_kind_of_memory(json, "buffers", &plan->buffers);
    put_kind_of_memory(json, "textures", &plan->textures);
    put_object(json, "workload", &plan->workload, lap_workload_fields);
    put_nodes(json, graph);
    put_list(json, "resources", gpulap_plan_resource_at(plan, 0), plan->resource_count,
             sizeof(gpulap_plan_resource), lap_resource_fields);
    put_list(json, "allocations", gpulap_plan_allocation_at(plan, 0), plan->allocation_count,
             sizeof(gpulap_plan_allocation), lap_allocation_fields);
    lap_json_open_list(json, "counters");
    for (size_t index = 0; index < graph->counter_count; index++) {
        lap_json_open_object(json, NULL);
        lap_json_text(json, "name", gpulap_graph_summary_counter(graph, index)->name);
        lap_json_counter(json, gpulap_graph_summary_counter(graph, index));
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}
