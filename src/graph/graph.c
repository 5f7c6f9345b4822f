/* Making and destroying a graph. */
#include "graph/graph.h"

#include <inttypes.h>
#include <stdio.h>

static _Atomic uint32_t graphs_made;

static gpulap_graph *create(WGPUDevice device, const gpulap_graph_options *options, size_t size,
                            gpulap_error *error) {
    gpulap_graph_options ours;
    if (!lap_take_options(&ours, sizeof ours, options, size, error))
        return NULL;
    if (!device)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "the device is NULL");
    gpulap_graph *graph = lap_allocate(&ours.allocator, sizeof *graph);
    if (!graph)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    graph->model.allocator = ours.allocator;
    graph->generation = lap_generation;
    graph->device = device;
    graph->inspector = ours.inspector;
    wgpuDeviceAddRef(device);
    graph->limits = lap_device_limits(device);
    while (!graph->number)
        graph->number = ++graphs_made;
    char id[32] = "graph";
    graph->default_id = ours.id ? 0 : lap_take_default_id();
    if (graph->default_id > 1)
        snprintf(id, sizeof id, "graph %" PRIu64, graph->default_id);
    if (lap_take_id(&graph->model, ours.id ? ours.id : id, "the graph's id", &graph->model.id,
                    error))
        return graph;
    gpulap_graph_destroy(graph);
    return NULL;
}

gpulap_graph *gpulap_graph_create_sized(WGPUDevice device, const gpulap_graph_options *options,
                                        size_t size, gpulap_error *error) {
    gpulap_error unheard = {0};
    gpulap_graph *graph = create(device, options, size, error ? error : &unheard);
    gpulap_graph_options known;
    lap_take_options(&known, sizeof known, options, LAP_MIN(size, sizeof known), NULL);
    lap_pass_refusal_on(NULL, known.inspector, "gpulap_graph_create", &unheard);
    return graph;
}

void gpulap_graph_lose_device(gpulap_graph *graph) {
    if (graph)
        graph->lost = true;
}

void gpulap_graph_destroy(gpulap_graph *graph) {
    if (!LAP_OWN(graph))
        return;
    lap_uncompile(graph);
    lap_return_default_id(graph->default_id);
    wgpuDeviceRelease(graph->device);
    lap_model_free(&graph->model);
    gpulap_allocator allocator = graph->model.allocator;
    void *blocks[] = {graph->storage.items,
                      graph->views.items,
                      graph->behaviors.items,
                      graph->attachments.items,
                      graph->shapes.items,
                      graph->extras.items,
                      graph};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(&allocator, blocks[index]);
}
