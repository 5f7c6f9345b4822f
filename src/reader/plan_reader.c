#include "reader/plan_reader.h"

#include "base/error.h"
#include "plan/fields.h"

#include <string.h>

static const gpulap_allocator heap = {0};

typedef struct graph_event {
    lap_plan_reader *plans;
    const lap_event *event;
    gpulap_error *error;
} graph_event;

static bool refuse(const graph_event *in, const char *what, const char *fault) {
    if (in->error->status == GPULAP_OK)
        lap_fail(in->error, GPULAP_ERROR_FILE, "a graph's \"%s\" %s", what, fault);
    return false;
}

static lap_field_value value_of(const graph_event *in, const char *name) {
    lap_key key = lap_key_named(name);
    lap_value_type type = key < LAP_KEY_COUNT ? in->event->types[key] : LAP_ABSENT;
    return (lap_field_value){type != LAP_ABSENT, type == LAP_TEXT ? in->event->texts[key] : NULL,
                             type == LAP_NUMBER || type == LAP_FLAG ? in->event->numbers[key] : -1};
}

static uint32_t count_of(const graph_event *in, const char *name, uint32_t most) {
    double number = value_of(in, name).number;
    return number >= 0 && number <= most ? (uint32_t)number
                                         : refuse(in, name, "is missing or too large");
}

/* A clean copy in the unfinished plan, or NULL. */
static const char *keep_text(const graph_event *in, const char *text) {
    lap_plan_reader *reader = in->plans;
    char clean[LAP_MAX_NAME_BYTES + 1];
    size_t size = lap_fit_name(clean, sizeof clean, text, strlen(text)) + 1;
    if (reader->filled.text + size > reader->sizes.text) {
        refuse(in, "text_bytes", "is too small for its names");
        return NULL;
    }
    reader->filled.text += size;
    return memcpy(reader->unfinished->text + reader->filled.text - size, clean, size);
}

static void read_fields(const graph_event *in, void *object, const lap_field *fields) {
    for (const lap_field *field = fields; field->name; field++) {
        lap_field_value value = value_of(in, field->name);
        if (field->type == LAP_FIELD_TEXT && value.text)
            value.text = keep_text(in, value.text);
        if (lap_set_field(object, field, value))
            continue;
        if (field->type == LAP_FIELD_WORD && value.text)
            in->plans->has_unknown_word = true;
        else
            refuse(in, field->name, "is missing or not valid");
    }
}

static void begin_plan(const graph_event *in) {
    lap_plan_reader *reader = in->plans;
    lap_plan_release(reader->unfinished ? &reader->unfinished->public : NULL);
    reader->filled = (lap_plan_sizes){0};
    reader->has_unknown_word = false;
    reader->sizes = (lap_plan_sizes){.nodes = count_of(in, "nodes", LAP_MAX_NODES),
                                     .resources = count_of(in, "resources", LAP_MAX_VIEWS),
                                     .allocations = count_of(in, "allocations", LAP_MAX_VIEWS),
                                     .uses = count_of(in, "uses", LAP_MAX_LINKS),
                                     .edges = count_of(in, "edges", LAP_MAX_LINKS)};
    /* A node has four names, and a recording repeats any that the graph held only once. */
    uint32_t names = 4 * reader->sizes.nodes + reader->sizes.resources + 1;
    reader->sizes.text =
        count_of(in, "text_bytes", LAP_MAX(names * (LAP_MAX_NAME_BYTES + 1), LAP_MAX_ID_TEXT));
    reader->unfinished = lap_plan_create(&heap, reader->sizes);
    const char *id = value_of(in, "id").text;
    if (!reader->unfinished)
        lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
    else if (!id || !(reader->unfinished->public.id = keep_text(in, id)))
        refuse(in, "id", "is missing");
}

static void finish_plan(const graph_event *in, uint32_t slot) {
    lap_plan_reader *reader = in->plans;
    gpulap_plan *plan = &reader->unfinished->public;
    read_fields(in, &plan->total, lap_memory_fields);
    read_fields(in, &plan->workload, lap_workload_fields);
    lap_plan_sizes filled = reader->filled, sizes = reader->sizes;
    if (filled.nodes != sizes.nodes || filled.resources != sizes.resources ||
        filled.allocations != sizes.allocations || filled.uses != sizes.uses ||
        filled.edges != sizes.edges) {
        refuse(in, "plan", "lacks some of its events");
        return;
    }
    while (plan->scheduled_count < plan->node_count &&
           !reader->unfinished->nodes[plan->scheduled_count].culled)
        plan->scheduled_count++;
    lap_plan_release(reader->plans[slot]);
    reader->plans[slot] = plan;
    reader->skipped[slot] = reader->has_unknown_word;
    reader->unfinished = NULL;
}

/* Returns false if the event is not one that fits here. */
static bool add_to_plan(const graph_event *in, const char *name) {
    lap_plan *plan = in->plans->unfinished;
    lap_plan_sizes *filled = &in->plans->filled, sizes = in->plans->sizes;
    gpulap_plan_node *node = filled->nodes ? &plan->nodes[filled->nodes - 1] : NULL;
    if (strcmp(name, "node") == 0 && filled->nodes < sizes.nodes) {
        node = &plan->nodes[filled->nodes++];
        node->uses = plan->uses + filled->uses;
        node->edges = plan->edges + filled->edges;
        read_fields(in, node, lap_node_fields);
        read_fields(in, &node->workload, lap_workload_fields);
    } else if (strcmp(name, "use") == 0 && node && filled->uses < sizes.uses) {
        node->use_count++;
        read_fields(in, &plan->uses[filled->uses++], lap_use_fields);
    } else if (strcmp(name, "edge") == 0 && node && filled->edges < sizes.edges) {
        node->edge_count++;
        read_fields(in, &plan->edges[filled->edges++], lap_edge_fields);
    } else if (strcmp(name, "resource") == 0 && filled->resources < sizes.resources) {
        read_fields(in, &plan->resources[filled->resources++], lap_resource_fields);
    } else if (strcmp(name, "allocation") == 0 && filled->allocations < sizes.allocations) {
        read_fields(in, &plan->allocations[filled->allocations++], lap_allocation_fields);
    } else if (strcmp(name, "buffers") == 0 || strcmp(name, "textures") == 0) {
        read_fields(in, *name == 'b' ? &plan->public.buffers : &plan->public.textures,
                    lap_memory_fields);
    } else {
        return false;
    }
    return true;
}

static void add_run(const graph_event *in, uint32_t slot, lap_graph_runs *runs, size_t span_count) {
    const gpulap_plan *plan = in->plans->plans[slot];
    lap_graph_run run = {0};
    read_fields(in, &run, lap_run_fields);
    if (!plan)
        refuse(in, "run", "comes before its plan");
    else if (run.span >= span_count || runs->count >= span_count)
        refuse(in, "span", "is not a span of its frame");
    else if (!LAP_RESERVE(&heap, *runs, runs->count + 1))
        lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
    else if (!in->plans->skipped[slot] && (run.plan = lap_plan_retain(plan)))
        runs->items[runs->count++] = run;
}

static bool is_known(const char *name) {
    static const char *const names[] = {"run",      "plan",       "node",    "use",      "edge",
                                        "resource", "allocation", "buffers", "textures", "total"};
    for (size_t index = 0; index < LAP_COUNT(names); index++)
        if (strcmp(name, names[index]) == 0)
            return true;
    return false;
}

void lap_read_graph_event(lap_plan_reader *reader, const lap_event *event, lap_graph_runs *runs,
                          size_t span_count, gpulap_error *error) {
    const graph_event in = {reader, event, error};
    const char *name = event->types[LAP_KEY_name] == LAP_TEXT ? event->texts[LAP_KEY_name] : "";
    if (!is_known(name))
        return;
    uint32_t slot = count_of(&in, "plan", LAP_PLAN_SLOTS - 1);
    if (strcmp(name, "run") == 0)
        add_run(&in, slot, runs, span_count);
    else if (strcmp(name, "plan") == 0)
        begin_plan(&in);
    else if (reader->unfinished && strcmp(name, "total") == 0)
        finish_plan(&in, slot);
    else if (!reader->unfinished || !add_to_plan(&in, name))
        refuse(&in, "plan", "has an event that is out of place");
}

void lap_plan_reader_free(lap_plan_reader *reader) {
    lap_plan_release(reader->unfinished ? &reader->unfinished->public : NULL);
    for (size_t slot = 0; slot < LAP_PLAN_SLOTS; slot++)
        lap_plan_release(reader->plans[slot]);
}
