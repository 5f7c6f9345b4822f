/* Compiling a graph, and undoing that. */
#include "base/platform.h"
#include "graph/graph.h"

static void *make_array(const gpulap_graph *graph, size_t count, size_t size, bool *fine) {
    void *array = lap_allocate(&graph->model.allocator, (count + 1) * size);
    *fine &= array != NULL;
    return array;
}

#define MAKE(array, count) ((array) = make_array(graph, count, sizeof *(array), &fine))

static bool make_room(gpulap_graph *graph, gpulap_error *error) {
    lap_compiled *compiled = &graph->compiled;
    const gpulap_plan *plan = &compiled->plan->public;
    for (compiled->object_slots = 1; compiled->object_slots / 2 < plan->total.imported_count;)
        compiled->object_slots *= 2;
    bool fine = true;
    MAKE(compiled->allocations, plan->allocation_count);
    MAKE(compiled->imports, plan->total.imported_count);
    MAKE(compiled->objects, compiled->object_slots);
    MAKE(compiled->passing_views, plan->textures.imported_count ? graph->views.count : 0);
    MAKE(compiled->writes_made, compiled->doubts.writes.count);
    MAKE(compiled->stale_reads, compiled->doubts.reads.count);
    MAKE(compiled->encoded, plan->scheduled_count);
    return fine || LAP_NO_MEMORY(error);
}

static void list_imports(gpulap_graph *graph) {
    lap_compiled *compiled = &graph->compiled;
    const lap_plan *plan = compiled->plan;
    for (uint32_t index = 0; index < plan->public.resource_count; index++) {
        gpulap_origin origin = plan->resources[index].origin;
        if (origin != GPULAP_TRANSIENT)
            compiled->imports[compiled->import_count++] = index;
        compiled->has_frames |= origin == GPULAP_FRAME || origin == GPULAP_EXTERNAL;
    }
    for (uint32_t index = 0; compiled->import_count && index < plan->public.scheduled_count;
         index++)
        for (uint32_t at = 0; at < plan->nodes[index].use_count; at++) {
            gpulap_plan_use use = plan->nodes[index].uses[at];
            graph->storage.items[use.resource].written |= gpulap_access_writes(use.access);
        }
}

static bool compile_nodes(gpulap_graph *graph, gpulap_error *error) {
    lap_compiled *compiled = &graph->compiled;
    lap_node_call call = {.graph = graph, .error = error};
    for (; compiled->nodes_compiled < compiled->plan->public.scheduled_count;
         compiled->nodes_compiled++) {
        const gpulap_plan_node *node = &compiled->plan->nodes[compiled->nodes_compiled];
        call.context = (gpulap_node_context){.device = graph->device};
        bool succeeded = lap_call_node(&call, node, true);
        graph->behaviors.items[node->declared].state = call.context.state;
        if (!succeeded || call.failed) {
            /* A callback that broke a rule but thinks that it succeeded has something to undo. */
            compiled->nodes_compiled += succeeded;
            return false;
        }
    }
    return true;
}

static gpulap_status compile(gpulap_graph *graph, const gpulap_compile_options *options,
                             size_t size, gpulap_error *error) {
    int64_t began = lap_now();
    gpulap_compile_options given;
    if (!lap_take_options(&given, sizeof given, options, size, error) ||
        !lap_check_open(graph, error))
        return error->status;
    lap_compiled *compiled = &graph->compiled;
    compiled->plan = lap_make_plan(&graph->model, (lap_plan_options){given.cull, given.keep_order},
                                   &compiled->doubts, error);
    graph->busy = true;
    if (!compiled->plan || !make_room(graph, error) || !lap_make_allocations(graph, error) ||
        !compile_nodes(graph, error)) {
        lap_uncompile(graph);
        return error->status;
    }
    graph->busy = false;
    list_imports(graph);
    compiled->plan->public.compile_ns = lap_now() - began;
    compiled->finished = true;
    graph->inspector = NULL;
    return GPULAP_OK;
}

gpulap_status gpulap_graph_compile_sized(gpulap_graph *graph, const gpulap_compile_options *options,
                                         size_t size, gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_status status = compile(graph, options, size, error ? error : &unheard);
    lap_keep_refusal(graph, "gpulap_graph_compile", &unheard);
    return status;
}

const gpulap_plan *gpulap_graph_plan(const gpulap_graph *graph) {
    bool ready = graph && graph->compiled.finished;
    return ready ? &graph->compiled.plan->public : NULL;
}

static void release_objects(gpulap_graph *graph) {
    const lap_compiled *compiled = &graph->compiled;
    for (size_t index = 0; index < graph->views.count; index++) {
        if (graph->views.items[index].standing)
            wgpuTextureViewRelease(graph->views.items[index].standing);
        graph->views.items[index].standing = NULL;
    }
    for (size_t index = 0; index < graph->storage.count; index++) {
        lap_storage *storage = &graph->storage.items[index];
        gpulap_origin origin = graph->model.resources.items[index].origin;
        if (origin == GPULAP_TRANSIENT)
            storage->bound = storage->standing = NULL;
        if (origin == GPULAP_EXTERNAL && storage->view)
            wgpuTextureViewRelease(storage->view);
    }
    /* Released and never destroyed, since work that is yet to be submitted may use them. */
    for (uint32_t index = 0;
         compiled->plan && compiled->allocations && compiled->allocations[index]; index++) {
        if (compiled->plan->allocations[index].kind == GPULAP_BUFFER)
            wgpuBufferRelease(compiled->allocations[index]);
        else
            wgpuTextureRelease(compiled->allocations[index]);
    }
}

void lap_uncompile(gpulap_graph *graph) {
    lap_compiled *compiled = &graph->compiled;
    graph->busy = true;
    while (compiled->plan && compiled->nodes_compiled > 0) {
        uint32_t declared = compiled->plan->nodes[--compiled->nodes_compiled].declared;
        const lap_behavior *behavior = &graph->behaviors.items[declared];
        const lap_node_extras *extras = lap_extras_of(graph, behavior);
        if (extras->destroy)
            extras->destroy(behavior->user, behavior->state);
    }
    release_objects(graph);
    void *blocks[] = {compiled->doubts.writes.items,
                      compiled->doubts.reads.items,
                      compiled->allocations,
                      compiled->imports,
                      compiled->objects,
                      compiled->passing_views,
                      compiled->writes_made,
                      compiled->stale_reads,
                      compiled->encoded};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(&graph->model.allocator, blocks[index]);
    lap_plan_release((gpulap_plan *)compiled->plan);
    *compiled = (lap_compiled){0};
    graph->busy = false;
}
