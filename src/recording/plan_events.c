#include "recording/plan_events.h"

#include "base/names.h"
#include "plan/fields.h"
#include "plan/plan.h"

/* A graph takes any bytes for a name, and a recording only UTF-8. */
typedef struct clean_name {
    char text[LAP_MAX_NAME_BYTES + 1];
    size_t size;
} clean_name;

static clean_name clean(const char *text) {
    clean_name name;
    name.size = lap_fit_name(name.text, sizeof name.text, text, strlen(text)) + 1;
    return name;
}

static void put_fields(lap_output *out, const void *object, const lap_field *fields) {
    for (const lap_field *field = fields; field->name; field++) {
        lap_field_value value = lap_get_field(object, field);
        if (!value.present)
            continue;
        lap_put_string(out, ",", field->name);
        if (value.text)
            lap_put_string(out, ":", clean(value.text).text);
        else if (field->type == LAP_FIELD_FLAG)
            lap_put(out, value.number != 0 ? ":true" : ":false");
        else if (field->type == LAP_FIELD_REAL)
            lap_put_real(out, ":", value.number);
        else
            lap_put_unsigned(out, ":", (uint64_t)value.number);
    }
}

static void begin_event(lap_output *out, const char *name, size_t slot) {
    lap_put_string(out, "{\"name\":", name);
    lap_put_unsigned(out, ",\"cat\":\"graph\",\"ph\":\"M\",\"pid\":1,\"args\":{\"plan\":", slot);
}

/* The workload may be NULL. */
static void put_event(lap_output *out, const char *name, size_t slot, const void *object,
                      const lap_field *fields, const gpulap_workload *workload) {
    begin_event(out, name, slot);
    put_fields(out, object, fields);
    if (workload)
        put_fields(out, workload, lap_workload_fields);
    lap_put(out, "}},\n");
}

static size_t text_bytes(const void *object, const lap_field *fields) {
    size_t bytes = 0;
    for (const lap_field *field = fields; field->name; field++) {
        const char *text = field->type == LAP_FIELD_TEXT ? lap_get_field(object, field).text : NULL;
        bytes += text ? clean(text).size : 0;
    }
    return bytes;
}

/* It gives the sizes, so that a reader can make the plan in one block. */
static void put_opening(lap_output *out, size_t slot, const lap_plan *whole) {
    const gpulap_plan *plan = &whole->public;
    size_t uses = 0, edges = 0, text = clean(plan->id).size;
    for (const gpulap_plan_node *node = whole->nodes; node < whole->nodes + plan->node_count;
         node++) {
        uses += node->use_count;
        edges += node->edge_count;
        text += text_bytes(node, lap_node_fields);
    }
    for (size_t index = 0; index < plan->resource_count; index++)
        text += text_bytes(&whole->resources[index], lap_resource_fields);
    begin_event(out, "plan", slot);
    lap_put_string(out, ",\"id\":", clean(plan->id).text);
    lap_put_unsigned(out, ",\"nodes\":", plan->node_count);
    lap_put_unsigned(out, ",\"resources\":", plan->resource_count);
    lap_put_unsigned(out, ",\"allocations\":", plan->allocation_count);
    lap_put_unsigned(out, ",\"uses\":", uses);
    lap_put_unsigned(out, ",\"edges\":", edges);
    lap_put_unsigned(out, ",\"text_bytes\":", text);
    lap_put(out, "}},\n");
}

static void put_plan(lap_output *out, size_t slot, const lap_plan *whole) {
    const gpulap_plan *plan = &whole->public;
    put_opening(out, slot, whole);
    for (const gpulap_plan_node *node = whole->nodes; node < whole->nodes + plan->node_count;
         node++) {
        put_event(out, "node", slot, node, lap_node_fields, &node->workload);
        for (size_t index = 0; index < node->use_count; index++)
            put_event(out, "use", slot, &node->uses[index], lap_use_fields, NULL);
        for (size_t index = 0; index < node->edge_count; index++)
            put_event(out, "edge", slot, &node->edges[index], lap_edge_fields, NULL);
    }
    for (size_t index = 0; index < plan->resource_count; index++)
        put_event(out, "resource", slot, &whole->resources[index], lap_resource_fields, NULL);
    for (size_t index = 0; index < plan->allocation_count; index++)
        put_event(out, "allocation", slot, &whole->allocations[index], lap_allocation_fields, NULL);
    put_event(out, "buffers", slot, &plan->buffers, lap_memory_fields, NULL);
    put_event(out, "textures", slot, &plan->textures, lap_memory_fields, NULL);
    put_event(out, "total", slot, &plan->total, lap_memory_fields, &plan->workload);
}

void lap_put_run(lap_output *out, lap_written_plans *written, const lap_graph_run *run) {
    uint64_t shape = lap_plan_shape(run->plan);
    size_t slot = 0, used = LAP_MIN(written->count, LAP_PLAN_SLOTS);
    while (slot < used && written->shapes[slot] != shape)
        slot++;
    if (slot == used) {
        slot = written->count++ % LAP_PLAN_SLOTS;
        written->shapes[slot] = shape;
        put_plan(out, slot, (const lap_plan *)run->plan);
    }
    put_event(out, "run", slot, run, lap_run_fields, NULL);
}
