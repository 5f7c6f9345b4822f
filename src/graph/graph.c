/* Making and destroying a graph, and what all declarations share. */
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
    void *blocks[] = {graph->storage.items, graph->views.items, graph->behaviors.items,
                      graph->attachments.items, graph};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(&allocator, blocks[index]);
}

bool lap_check_idle(const gpulap_graph *graph, gpulap_error *error) {
    if (!graph)
        return LAP_REFUSE(error, ARGUMENT, "the graph is NULL");
    if (!LAP_OWN(graph))
        return LAP_REFUSE(error, DEVICE_LOST, "the graph's device did not survive a fork");
    return !graph->busy || LAP_REFUSE(error, REENTERED, "graph '%s' was called by its own node",
                                      lap_id_text(&graph->model, graph->model.id));
}

bool lap_check_open(const gpulap_graph *graph, gpulap_error *error) {
    return lap_check_idle(graph, error) &&
           (!graph->compiled.plan || LAP_REFUSE(error, STAGE, "graph '%s' is compiled already",
                                                graph->compiled.plan->public.id));
}

bool lap_take_descriptor(const gpulap_graph *graph, void *ours, size_t our_size, const void *theirs,
                         size_t their_size, gpulap_error *error) {
    return lap_take_options(ours, our_size, theirs, their_size, error) &&
           lap_check_open(graph, error) &&
           (theirs || LAP_REFUSE(error, ARGUMENT, "the descriptor is NULL"));
}

const lap_view *lap_parent_view(const gpulap_graph *graph, gpulap_resource handle,
                                gpulap_resource_kind kind, gpulap_error *error) {
    const lap_view *view = lap_view_of(graph, handle);
    if (!view)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "a view names %s", lap_bad_handle(handle));
    const lap_resource *resource = lap_resource_of(graph, view);
    if (resource->kind == kind && resource->whole_view == handle.index &&
        resource->origin != GPULAP_EXTERNAL)
        return view;
    return lap_fail(error, GPULAP_ERROR_ARGUMENT,
                    "this view of '%s' needs the handle of a whole %s",
                    lap_id_text(&graph->model, resource->id),
                    kind == GPULAP_BUFFER ? "buffer" : "texture that is not external");
}

bool lap_take_resource_id(gpulap_graph *graph, const char *text, uint32_t *id,
                          gpulap_error *error) {
    return lap_take_id(&graph->model, text, "a resource's id", id, error) &&
           (graph->model.ids.items[*id].resource == LAP_NONE ||
            LAP_REFUSE(error, ARGUMENT, "there is a resource '%s' already", text));
}

gpulap_resource lap_add_view(gpulap_graph *graph, lap_view view, lap_texture_view texture,
                             gpulap_error *error) {
    lap_model *model = &graph->model;
    size_t index = model->views.count;
    if (index == LAP_MAX_VIEWS) {
        lap_fail(error, GPULAP_ERROR_LIMIT, "the graph is past the limit of %d resources and views",
                 LAP_MAX_VIEWS);
    } else if (!LAP_RESERVE(&model->allocator, model->views, index + 1) ||
               !LAP_RESERVE(&model->allocator, graph->views, index + 1)) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    } else {
        model->views.items[model->views.count++] = view;
        graph->views.items[graph->views.count++] = texture;
        return (gpulap_resource){graph->number, (uint32_t)index};
    }
    return (gpulap_resource){0};
}

gpulap_resource lap_add_resource(gpulap_graph *graph, lap_resource resource, lap_storage storage,
                                 lap_view whole, gpulap_error *error) {
    lap_model *model = &graph->model;
    whole.resource = (uint32_t)model->resources.count;
    if (!LAP_RESERVE(&model->allocator, model->resources, whole.resource + 1) ||
        !LAP_RESERVE(&model->allocator, graph->storage, whole.resource + 1)) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
        return (gpulap_resource){0};
    }
    lap_texture_view texture = {.dimension = storage.shape.dimension,
                                .aspect = WGPUTextureAspect_All};
    gpulap_resource handle = lap_add_view(graph, whole, texture, error);
    if (lap_is_given(handle)) {
        resource.whole_view = handle.index;
        storage.bound = storage.standing;
        model->ids.items[resource.id].resource = whole.resource;
        model->resources.items[model->resources.count++] = resource;
        graph->storage.items[graph->storage.count++] = storage;
    }
    return handle;
}
